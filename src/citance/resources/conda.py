"""Packages from conda-forge, fetched without conda, for what PyPI does not carry."""

import asyncio
import sys
import tempfile
from collections.abc import Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_CHANNEL = "conda-forge"


@contextmanager
def unpacked(spec: str, near: Path) -> Iterator[Path]:
    """The files of one data package, without its dependencies, in a folder that lasts for the block."""
    with tempfile.TemporaryDirectory(dir=near, prefix=".conda-") as scratch:
        _run(_install(spec, Path(scratch, "prefix"), Path(scratch, "cache"), alone=True))
        yield Path(scratch, "prefix")


def install(spec: str, prefix: Path) -> None:
    """A program with everything that it needs."""
    with tempfile.TemporaryDirectory(dir=prefix.parent, prefix=".conda-") as scratch:
        _run(_install(spec, prefix, Path(scratch), alone=False))


def _run(work: Coroutine[Any, Any, None]) -> None:
    # A notebook's thread already has an event loop running.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, work).result()


async def _install(spec: str, prefix: Path, cache: Path, alone: bool) -> None:
    import rattler
    from rattler.package_streaming import download_and_extract

    gateway = rattler.Gateway(cache_dir=cache / "index")
    if alone:
        found = await gateway.query([_CHANNEL], ["noarch"], [spec], recursive=False)
        newest = max(
            (record for records in found for record in records), key=lambda r: (r.version, r.build_number)
        )
        await download_and_extract(rattler.Client(), newest.url, prefix, newest.sha256)
    else:
        records = await rattler.solve(
            [_CHANNEL], [spec], gateway, virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(
            records, prefix, cache_dir=cache / "packages", show_progress=sys.stderr.isatty()
        )
