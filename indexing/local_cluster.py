"""A real OpenSearch on loopback, from conda-forge, for the tests and benchmarks. It has no security.

python indexing/local_cluster.py      # prints its URL, and runs until Ctrl-C
"""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from citance.resources import conda
from citance.resources.downloads import Download

OPENSEARCH = Download("opensearch-3", "OpenSearch 3", (partial(conda.install, "opensearch 3.*"),))
_START_SECONDS = 240
_IS_ROOT = (
    os.geteuid() == 0
)  # OpenSearch refuses to run as root, so it runs as nobody, from a folder of nobody's


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Node:
    def __init__(self, program: Path, folder: Path, heap: str) -> None:
        self._program, self._folder, self._heap = program, folder, heap
        self._process: subprocess.Popen[bytes] | None = None
        self.port, self.transport_port = free_port(), free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def configure(self, settings: dict[str, object]) -> None:
        config = shutil.copytree(self._program / "libexec/opensearch/config", self._folder / "config")
        options = (config / "jvm.options").read_text().splitlines()
        (config / "jvm.options").write_text("\n".join(line for line in options if "logs/" not in line))
        settings = settings | {
            "node.name": self._folder.name,
            "network.host": "127.0.0.1",
            "http.port": self.port,
            "transport.port": self.transport_port,
            "path.data": str(self._folder / "data"),
            "path.logs": str(self._folder / "logs"),
            "cluster.routing.allocation.disk.threshold_enabled": False,
        }
        (config / "opensearch.yml").write_text(
            "".join(f"{name}: {json.dumps(value)}\n" for name, value in settings.items())
        )
        for path in (self._folder, *self._folder.rglob("*")) if _IS_ROOT else ():
            shutil.chown(path, "nobody")

    def start(self) -> None:
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_JAVA_HOME": str(self._program / "lib/jvm"),
            "OPENSEARCH_PATH_CONF": str(self._folder / "config"),
            "OPENSEARCH_TMPDIR": str(self._folder),
            "OPENSEARCH_JAVA_OPTS": f"-Xms{self._heap} -Xmx{self._heap}",
        }
        with (self._folder / "output.log").open("ab") as log:
            command = [self._program / "libexec/opensearch/bin/opensearch"]
            user = "nobody" if _IS_ROOT else None
            self._process = subprocess.Popen(
                command, cwd=self._folder, env=environment, stdout=log, stderr=log, user=user
            )

    def wait(self, condition: str = "wait_for_status=yellow") -> None:
        deadline = time.monotonic() + _START_SECONDS
        while self._process and self._process.poll() is None and time.monotonic() < deadline:
            with (
                suppress(OSError),
                build_opener(ProxyHandler({})).open(f"{self.url}/_cluster/health?{condition}", timeout=40),
            ):
                return
            time.sleep(0.3)
        raise RuntimeError(f"OpenSearch did not start:\n{(self._folder / 'output.log').read_text()[-3000:]}")

    def kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()


@contextmanager
def local_cluster(size: int = 1, heap: str = "512m") -> Iterator[list[Node]]:
    """The first node manages the cluster alone, so any other may be stopped."""
    with tempfile.TemporaryDirectory(prefix="citance-opensearch-") as scratch:
        Path(scratch).chmod(0o755)
        program = shutil.copytree(
            OPENSEARCH.folder(), Path(scratch, "program"), symlinks=True, copy_function=_link
        )
        (program / "libexec/opensearch/plugins").mkdir(exist_ok=True)
        nodes = [Node(program, Path(scratch, f"node{n}"), heap) for n in range(size)]
        joining: dict[str, object] = {
            "discovery.seed_hosts": [f"127.0.0.1:{nodes[0].transport_port}"],
            "cluster.initial_cluster_manager_nodes": ["node0"],
        }
        try:
            for node in nodes:
                node.configure(
                    joining | {"node.roles": ["data", "cluster_manager"] if node is nodes[0] else ["data"]}
                )
                node.start()
            for node in nodes:
                node.wait(f"wait_for_status=yellow&wait_for_nodes={size}")
            yield nodes
        finally:
            for node in nodes:
                node.kill()


def _link(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt), local_cluster() as (only,):
        print(only.url, flush=True)
        while True:
            time.sleep(60)
