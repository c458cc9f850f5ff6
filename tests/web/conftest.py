import threading
import time
from contextlib import contextmanager

import pytest
import uvicorn
from fastapi.testclient import TestClient

from citance import Library
from citance.web.app import create_app


@pytest.fixture
def own_copy(sample, draft, tmp_path):
    """A library of the sample papers and one that cites them, free to be changed."""
    with Library.open(tmp_path / "served", create=True) as library:
        library.add(sample, draft)
    return tmp_path / "served"


@pytest.fixture
def client(own_copy):
    with TestClient(create_app(str(own_copy)), base_url="http://localhost") as client:
        yield client


@pytest.fixture(scope="session")
def draft(sample):
    return sample.with_name("manuscript") / "draft.md"


@pytest.fixture(scope="session")
def serving():
    @contextmanager
    def serving(location, **options):
        """The address of a real server on loopback."""
        server = uvicorn.Server(
            uvicorn.Config(create_app(str(location), **options), port=0, log_level="error")
        )
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.01)
        try:
            yield f"http://127.0.0.1:{server.servers[0].sockets[0].getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()

    return serving
