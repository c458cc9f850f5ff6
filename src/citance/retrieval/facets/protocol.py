"""What a facet method is given, and what it must do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from citance.core.facets import Facet
from citance.core.records import Sentence


@dataclass(frozen=True, slots=True)
class Citation:
    """A citing sentence without its markers, and the sentences that it was linked to, best first."""

    text: str
    linked: Sequence[Sentence]


class FacetMethod(Protocol):
    def predict(self, citations: Sequence[Citation]) -> list[Facet]: ...

    def fitted(self, citations: Sequence[Citation], labels: Sequence[frozenset[Facet]]) -> "FacetMethod":
        """A method like this one, fitted on the examples; itself, if it has nothing to fit."""
