"""Labelled examples, as evaluation reads them and training takes them."""

from collections.abc import Sequence
from dataclasses import dataclass

from citance.core.facets import Facet
from citance.core.records import Paper, Query, Sentence


@dataclass(frozen=True, slots=True)
class LabelledCitance:
    """A citing sentence with, for each annotator, the numbers of the cited sentences and the facets."""

    query: Query
    answers: tuple[frozenset[int], ...]
    facets: tuple[frozenset[Facet], ...] = ()

    @property
    def relevant(self) -> frozenset[int]:
        return frozenset[int]().union(*self.answers)


@dataclass(frozen=True, slots=True, eq=False)
class LabelledPaper:
    paper: Paper
    sentences: Sequence[Sentence]
    citances: Sequence[LabelledCitance]


@dataclass(frozen=True, slots=True)
class LabelledStance:
    """A claim and its stance. Where the rest was not annotated, `target` is empty and the signs are 0."""

    text: str
    is_pro: bool
    target: str = ""
    sentiment: int = 0
    relation: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class LabelledTopic:
    text: str
    target: str
    sentiment: int
    claims: Sequence[LabelledStance]
