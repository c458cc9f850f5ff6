"""Every facet method by name."""

from collections.abc import Mapping
from pathlib import Path

from citance.core.errors import unknown
from citance.formats.models import load_model
from citance.retrieval.expressions import Expression, parse_method
from citance.retrieval.facets.classifiers import CLASSIFIERS, Classifier
from citance.retrieval.facets.learned import LearnedFacets
from citance.retrieval.facets.protocol import FacetMethod
from citance.retrieval.facets.rules import AlwaysMethod, Rules

FACET_METHODS: Mapping[str, FacetMethod] = {
    "learned": LearnedFacets(),
    "always-method": AlwaysMethod(),
    **{f"rules-v{version}": Rules(version) for version in (1, 2, 3)},
    **{name: Classifier(name) for name in CLASSIFIERS},
}


def build_facet_method(method: str) -> FacetMethod:
    match parse_method(method):
        case Expression("trained", (), (("model", path),)):
            return LearnedFacets(load_model(Path(path).expanduser(), "facets"))
        case Expression(name, (), ()) if name in FACET_METHODS:
            return FACET_METHODS[name]
    raise unknown("facet method", method, [*FACET_METHODS, "trained(model=FILE)"])
