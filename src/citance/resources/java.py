"""A Java virtual machine with Pyserini's classes in it."""

import os
import re
import shutil
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from citance.core.errors import ResourceError
from citance.resources.downloads import JAVA

_NEEDED_VERSION = 21


def installed_java() -> Path | None:
    """The home of a Java that is new enough: JAVA_HOME's, the one on the path, or one fetched before."""
    homes = [Path(home)] if (home := os.environ.get("JAVA_HOME")) else []
    if program := shutil.which("java"):
        homes.append(Path(program).resolve().parents[1])
    if fetched := JAVA.local_folder():
        homes += [fetched / "lib" / "jvm", fetched / "Library" / "lib" / "jvm"]
    return next((home for home in homes if _version(home) >= _NEEDED_VERSION), None)


def java_home() -> Path | None:
    return installed_java() or (JAVA.folder() and installed_java())


def _version(home: Path) -> int:
    release = home / "release"
    match = re.search(r'JAVA_VERSION="(\d+)', release.read_text()) if release.is_file() else None
    return int(match[1]) if match else 0


@cache
def java_classes() -> Callable[[str], Any]:
    """Pyserini's `autoclass`. Its Python searchers are avoided: importing them asks for an OpenAI key."""
    if find_spec("pyserini") is None:
        raise ResourceError(
            'This method needs Pyserini. In Citance\'s folder, run: pip install ".[pyserini]"'
        )
    if (home := java_home()) is None:
        raise ResourceError(f"Pyserini needs Java {_NEEDED_VERSION}. Install it and set JAVA_HOME.")
    os.environ["JAVA_HOME"] = str(home)
    import jnius_config

    if not jnius_config.vm_running:
        # The JVM caps this thread's stack at its own size, and OpenBLAS overflows the usual 1 MB.
        jnius_config.add_options("-Xss64m")
    from pyserini.pyclass import autoclass

    autoclass("java.util.logging.LogManager").getLogManager().reset()
    # Anserini logs to stdout, which is for data.
    autoclass("org.apache.logging.log4j.core.config.Configurator").setAllLevels(
        "", autoclass("org.apache.logging.log4j.Level").OFF
    )
    return autoclass  # type: ignore[no-any-return]
