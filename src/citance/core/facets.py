"""The five discourse facets of CL-SciSumm: what kind of thing a citation takes from a paper."""

from typing import Literal, TypeAlias

Facet: TypeAlias = Literal["method", "result", "aim", "implication", "hypothesis"]
FACETS: tuple[Facet, ...] = ("method", "result", "aim", "implication", "hypothesis")


def parse_facets(label: str) -> frozenset[Facet]:
    """The facets named in a label such as "['Results_Citation', 'Method citation']"."""
    return frozenset(facet for facet in FACETS if facet in label.lower())
