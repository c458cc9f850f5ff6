import json
import os
import subprocess
import sys
import uuid
from contextlib import closing, suppress
from dataclasses import dataclass
from importlib import resources
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings
from local_cluster import local_cluster

from citance import Library, NotFoundError
from citance.cli.main import main
from citance.indexing.engines import open_index
from citance.resources.downloads import LEXICONS

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

os.environ["CITANCE_MEMO_ROWS"] = "0"  # or a test could pass on an earlier run's outputs

DATA = Path(os.environ.get("CITANCE_DATA") or Path(__file__).parents[2] / "shared" / "data")


# On a fresh machine the lexicons take minutes to unpack, so the tests that need none run meanwhile.
_NEED_NO_LEXICONS = (
    "faults/",
    "formats/",
    "indexing/",
    "text/",
    "cluster/test_docker",
    "cluster/test_faults",
)


def _needs_lexicons(item):
    return not item.nodeid.removeprefix("tests/").startswith(_NEED_NO_LEXICONS)


def pytest_collection_modifyitems(items):
    items.sort(key=_needs_lexicons)


@pytest.fixture(scope="session")
def fetching(request):
    if LEXICONS.local_folder() or not any(map(_needs_lexicons, request.session.items)):
        yield None
        return
    script = "from citance.resources.downloads import LEXICONS; LEXICONS.folder()"
    with subprocess.Popen([sys.executable, "-c", script]) as process:
        yield process
        process.terminate()


@pytest.fixture(autouse=True)
def _after_the_lexicons(request, fetching):
    if fetching and _needs_lexicons(request.node):
        fetching.wait()


def _require(present, reason):
    if not present:
        (pytest.fail if os.environ.get("CITANCE_NO_SKIPS") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def require():
    return _require


@pytest.fixture(scope="session")
def data():
    _require(DATA.is_dir(), f"the public data sets are not in {DATA}; set CITANCE_DATA to their folder")
    return DATA


@pytest.fixture(scope="session")
def pyserini():
    _require(find_spec("pyserini"), "the pyserini extra is not installed")


@pytest.fixture(scope="session")
def server():
    """The cluster at CITANCE_TEST_URL, or else an OpenSearch that is started for the tests."""
    _require(find_spec("opensearchpy"), "the elasticsearch extra is not installed")
    if url := os.environ.get("CITANCE_TEST_URL"):
        yield url.rstrip("/")
    else:
        with local_cluster() as (node,):
            yield node.url


@pytest.fixture
def new_url(server):
    """Gives the URL of a library that does not exist yet, and that is deleted after the test."""
    names = []

    def new_url(through=server):
        names.append(f"citance-test-{uuid.uuid4().hex[:12]}")
        return f"{through}/{names[-1]}"

    yield new_url
    for name in names:
        with suppress(NotFoundError), closing(open_index(f"{server}/{name}")) as index:
            index.destroy()


@pytest.fixture(autouse=True)
def _never_the_users_library(tmp_path, monkeypatch):
    monkeypatch.setenv("CITANCE_LIBRARY", str(tmp_path / "default-library"))


@pytest.fixture(scope="session")
def sample():
    return Path(str(resources.files("citance") / "sample"))


@pytest.fixture(scope="session")
def sample_folder(tmp_path_factory, sample):
    """A library of the sample papers. Tests must not change it."""
    folder = tmp_path_factory.mktemp("libraries") / "naps"
    with Library.open(folder, create=True) as library:
        library.add(sample)
    return folder


@pytest.fixture
def naps(sample_folder):
    with Library.open(sample_folder) as library:
        yield library


@pytest.fixture
def library(tmp_path):
    with Library.open(tmp_path / "library", create=True) as empty:
        yield empty


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else bytes(content))
        return path

    return write


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run
