"""spaCy's English pipeline, for its parses and its word vectors."""

import sys
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING

from citance.core.errors import ResourceError

if TYPE_CHECKING:
    from spacy.language import Language

_hidden: set[str] = set()


def keep_torch_from_spacy() -> None:
    """spaCy imports torch if it can, which takes seconds and serves no pipeline of ours.

    Only for a process that is Citance's own: another program may want the two together.
    """
    _hidden.add("torch")


def _spacy() -> ModuleType:
    absent = _hidden - sys.modules.keys()
    sys.modules.update(dict.fromkeys(absent))  # type: ignore[arg-type]  # None makes an import fail
    try:
        import spacy
    finally:
        for name in absent:
            del sys.modules[name]
    return spacy


@cache
def english() -> "Language":
    from citance.resources.downloads import PIPELINE

    folder = PIPELINE.folder()
    try:
        pipeline: Language = _spacy().load(folder)
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"spaCy cannot load {folder} ({type(error).__name__}). Delete that folder and run `citance doctor --fetch`."
        ) from error
    return pipeline
