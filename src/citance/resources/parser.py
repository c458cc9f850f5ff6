"""spaCy's English pipeline, for its parses and its word vectors."""

from functools import cache
from typing import TYPE_CHECKING

from citance.core.errors import ResourceError
from citance.resources.downloads import PIPELINE

if TYPE_CHECKING:
    from spacy.language import Language


@cache
def english() -> "Language":
    folder = PIPELINE.folder()
    import spacy

    try:
        return spacy.load(folder)
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"spaCy cannot load {folder} ({type(error).__name__}). Delete that folder and run `citance doctor --fetch`."
        ) from error
