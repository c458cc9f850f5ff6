"""The cue corpus that the scripts here fit and evaluate with."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from citance import CitanceError, Library


@contextmanager
def cue_library(folder: Path) -> Iterator[str]:
    """A throw-away library of every file in `folder`. Those named wikipedia*titles* are the title list too."""
    with tempfile.TemporaryDirectory() as location:
        with Library.open(location, create=True) as library:
            if failures := library.add_cues(folder).failures:
                raise CitanceError(failures[0])
            library.add_cues(folder.glob("wikipedia*titles*"), titles=True)
        yield location
