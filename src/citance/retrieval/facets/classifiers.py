"""The Houston paper's five classifiers, on the citance's TF-IDF vector."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, Self

from citance.core.errors import UsageError
from citance.core.facets import Facet
from citance.retrieval.facets.protocol import Citation
from citance.text.analyser import terms

CLASSIFIERS: Mapping[str, tuple[str, str]] = {
    "svm": ("sklearn.svm", "LinearSVC"),
    "random-forest": ("sklearn.ensemble", "RandomForestClassifier"),
    "decision-tree": ("sklearn.tree", "DecisionTreeClassifier"),
    "mlp": ("sklearn.neural_network", "MLPClassifier"),
    "adaboost": ("sklearn.ensemble", "AdaBoostClassifier"),
}


@dataclass(frozen=True)
class Classifier:
    """scikit-learn's defaults, seeded. A citance with two facets is an example of each."""

    name: str
    pipeline: Any = None

    def predict(self, citations: Sequence[Citation]) -> list[Facet]:
        if self.pipeline is None:
            raise UsageError(
                f"The {self.name} facet classifier must be fitted first: give `citance eval link` --train or --folds."
            )
        return (
            list(self.pipeline.predict([citation.text for citation in citations]).tolist())
            if citations
            else []
        )

    def fitted(self, citations: Sequence[Citation], labels: Sequence[frozenset[Facet]]) -> Self:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.pipeline import make_pipeline

        examples = [
            (c.text, facet) for c, facets in zip(citations, labels, strict=True) for facet in sorted(facets)
        ]
        if len({facet for _, facet in examples}) < 2:
            raise UsageError(f"The {self.name} facet classifier needs examples of at least two facets.")
        module, kind = CLASSIFIERS[self.name]
        pipeline = make_pipeline(
            TfidfVectorizer(analyzer=terms), getattr(import_module(module), kind)(random_state=0)
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return replace(self, pipeline=pipeline.fit(*zip(*examples, strict=True)))
