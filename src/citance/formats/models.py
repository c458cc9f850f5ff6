"""Fitted models on disk: JSON with a format version, never pickle."""

import json
from collections.abc import Mapping
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any, TypeAlias

from citance.core.errors import FileError
from citance.formats.files import PathLike, read_text, writing

State: TypeAlias = Mapping[str, Any]  # what fitting found, in JSON's types

MODEL_FORMAT = 1


def save_model(path: Path, kind: str, state: State, trained_on: str) -> None:
    with writing(path) as file:
        json.dump({"format": MODEL_FORMAT, "kind": kind, "trained_on": trained_on, "state": state}, file)
        file.write("\n")


def load_model(path: Path, kind: str) -> State:
    try:
        content = json.loads(read_text(path))
    except (ValueError, RecursionError):
        content = None
    match content:
        case {"format": int(version)} if version > MODEL_FORMAT:
            raise FileError(path, f"this model has format version {version}", "Upgrade Citance")
        case {"kind": found, "state": dict(state)} if found == kind:
            return state
    raise FileError(path, f"this is not a {kind} model", f"Make one with `citance train {kind}`")


def shipped_path(name: str) -> Path:
    return Path(str(resources.files("citance") / "models" / f"{name}.json"))


def model_or_shipped(path: PathLike | None, kind: str) -> State:
    return _shipped(kind) if path is None else load_model(Path(path).expanduser(), kind)


@cache
def _shipped(kind: str) -> State:
    return load_model(shipped_path(kind), kind)
