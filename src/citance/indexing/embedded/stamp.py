"""The stamp that says which revision of the store the derived files reflect, and that they are intact."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

_NAME = "stamp.json"


@dataclass(frozen=True)
class Stamp:
    """`files` has the size, time and checksum of each file that never changes once it is written."""

    maker: list[object]
    revision: int = 0
    segments: list[str] = field(default_factory=list)
    shards: list[str] = field(default_factory=list)
    files: dict[str, list[int]] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> "Stamp":
        """Raises ValueError or OSError if anything is amiss. Only a file that was touched is read."""
        try:
            stamp = cls(**json.loads((folder / _NAME).read_bytes()))
            files = {
                path.name: stamp._described(path)
                for path in _lasting_files(folder)
                if path.name in stamp.files
            }
            if any(stamp.files[name][::2] != now[::2] for name, now in files.items()):
                raise ValueError("a file of the index has changed")
        except (TypeError, LookupError) as error:
            raise ValueError("the index's stamp is damaged") from error
        return stamp

    def write(self, folder: Path) -> None:
        files = {path.name: self._described(path) for path in _lasting_files(folder)}
        draft = folder / "stamp.draft"
        draft.write_text(json.dumps(vars(self) | {"files": files}))
        draft.replace(folder / _NAME)

    def _described(self, path: Path) -> list[int]:
        status = path.stat()
        seen = [status.st_size, status.st_mtime_ns]
        known = self.files.get(path.name, [])
        return known if known[:2] == seen else [*seen, _checksum(path)]


def _lasting_files(folder: Path) -> Iterator[Path]:
    """Our segments and tantivy's are both named by 32 hex digits."""
    return (
        path for pattern in ("*", "phrases/*/*") for path in folder.glob(pattern) if path.name.find(".") == 32
    )


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while content := file.read(1 << 20):
            checksum = zlib.crc32(content, checksum)
    return checksum
