"""Every scoring method by name. The command line, the docs and the contract test all read this table."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar

from citance.core.errors import FileError, UsageError, unknown
from citance.core.records import Row
from citance.core.scoring import Scorer
from citance.formats.models import load_model, shipped_path
from citance.retrieval.combinations import Filter, Linear, ReciprocalRankFusion
from citance.retrieval.corpus import Corpus
from citance.retrieval.expressions import Expression, parse_method
from citance.retrieval.learned.scorer import Learned
from citance.retrieval.ltr.ranker import PAPER_FEATURES, Ranker
from citance.retrieval.remembered import Remembered
from citance.retrieval.scorers.bm25 import BM25
from citance.retrieval.scorers.cross_encoder import CrossEncoder
from citance.retrieval.scorers.dense import Dense
from citance.retrieval.scorers.entailment import Entailment
from citance.retrieval.scorers.language import Divergence, QueryLikelihood
from citance.retrieval.scorers.lda import TopicModel
from citance.retrieval.scorers.lucene import LuceneBM25, LuceneQueryLikelihood
from citance.retrieval.scorers.plm import PositionalModel
from citance.retrieval.scorers.scl import Correspondence
from citance.retrieval.scorers.tfidf import TfIdf
from citance.retrieval.scorers.wmd import PretrainedWordMover, WordMover
from citance.retrieval.training import restored

_KINDS: Mapping[object, Callable[[str], float | str]] = {
    int: int,
    float: float,
    float | None: float,
    str: str,
}


@dataclass(frozen=True, slots=True)
class Method:
    """`make`'s arguments that take a number or a string are the method's parameters.

    It is also handed `parts` and `corpus` if it takes them. A `costly` method's scores are worth keeping
    between evaluations.
    """

    summary: str
    make: Callable[..., Scorer]
    fixed: Mapping[str, Any] = field(default_factory=dict)
    costly: bool = False

    def takes(self, argument: str) -> bool:
        return argument in inspect.signature(self.make).parameters

    def parameters(self) -> dict[str, inspect.Parameter]:
        arguments = inspect.signature(self.make).parameters.values()
        return {
            a.name.rstrip("_"): a for a in arguments if a.annotation in _KINDS and a.name not in self.fixed
        }


def _ltr(
    parts: tuple[Scorer, ...], corpus: Corpus | None, learner: str = "lambdamart", seed: int = 0
) -> Scorer:
    """With no parts named: the paper's seven features, with the weights that ship."""
    if parts:
        return Ranker(parts, learner, seed)
    ranker = Ranker([build_scorer(name, corpus) for name in PAPER_FEATURES], learner, seed)
    return replace(ranker, state=load_model(shipped_path(f"ltr-{learner}"), "link")["fitted"]["own"])


def _trained(corpus: Corpus | None, model: str = "") -> Scorer:
    if not model:
        raise UsageError("Name the file that `citance train link` wrote, as in trained(model=mine.json).")
    saved = load_model(Path(model).expanduser(), "link")
    try:
        return restored(build_scorer(saved["method"], corpus), saved["fitted"])
    except (KeyError, TypeError, RecursionError) as error:
        raise FileError(model, "the model is damaged", "Run `citance train link` again") from error


def _tfidf(low: int, high: int) -> Method:
    grams = "words" if high == 1 else f"{low}- to {high}-grams"
    return Method(f"cosine of TF-IDF vectors of {grams}", TfIdf, {"low": low, "high": high})


METHODS: Mapping[str, Method] = {
    "learned": Method("a linear ranker over words, neighbours, place, wording and other citances", Learned),
    **{f"tfidf-{low}:{high}": _tfidf(low, high) for low, high in ((1, 1), (1, 2), (1, 3), (2, 3))},
    "bm25": Method("Okapi BM25", BM25),
    "ql": Method("query likelihood with Dirichlet smoothing", QueryLikelihood),
    "kl": Method("negative KL divergence from the query's language model", Divergence),
    "plm": Method("positional language models", PositionalModel),
    "lda": Method("cosine of topic memberships", TopicModel, costly=True),
    "wmd": Method("Word Mover's Distance, with word2vec fitted on papers", WordMover, costly=True),
    "wmd-pretrained": Method(
        "Word Mover's Distance, with pretrained vectors", PretrainedWordMover, costly=True
    ),
    "scl": Method("structural correspondence learning", Correspondence),
    "entailment": Method("the NLI model's probability that the query entails the sentence", Entailment),
    "dense": Method("cosine of sentence embeddings", Dense),
    "cross-encoder": Method("a transformer that reads query and sentence together", CrossEncoder),
    "pyserini-bm25": Method("Lucene's BM25, through Pyserini", LuceneBM25),
    "pyserini-ql": Method("Lucene's query likelihood, through Pyserini", LuceneQueryLikelihood),
    "linear": Method("linear(a, b): a weighted sum of scaled scores", Linear),
    "filter": Method("filter(a, b): a picks the top n, and b orders them", Filter),
    "rrf": Method("rrf(a, b, ...): reciprocal rank fusion", ReciprocalRankFusion),
    "ltr": Method("ltr(a, b, ...): learning to rank; alone, over the Houston paper's seven scores", _ltr),
    "trained": Method("what `citance train link` fitted", _trained),
}


@dataclass(frozen=True, slots=True)
class MethodRow(Row):
    KEYS: ClassVar[tuple[str, ...]] = ("method", "summary", "parameters")

    method: str
    summary: str
    parameters: str


def method_rows() -> Iterator[MethodRow]:
    for name, method in METHODS.items():
        defaults = ((key, argument.default) for key, argument in method.parameters().items())
        listed = ", ".join(key if value in (None, "") else f"{key}={value}" for key, value in defaults)
        yield MethodRow(name, method.summary, listed)


def build_scorer(method: str | Expression, corpus: Corpus | None = None) -> Scorer:
    """Nothing is loaded or fitted until the scorer is used."""
    expression = parse_method(method) if isinstance(method, str) else method
    if expression.name not in METHODS:
        raise unknown("method", expression.name, METHODS)
    entry = METHODS[expression.name]
    arguments: dict[str, Any] = {**entry.fixed, **_settings(expression, entry.parameters())}
    if entry.takes("parts"):
        arguments["parts"] = tuple(build_scorer(part, corpus) for part in expression.parts)
    elif expression.parts:
        raise UsageError(f"{expression.name} takes only named parameters, as in name=value.")
    if entry.takes("corpus"):
        arguments["corpus"] = corpus
    scorer = entry.make(**arguments)
    return Remembered(scorer) if entry.costly else scorer


def _settings(expression: Expression, parameters: Mapping[str, inspect.Parameter]) -> dict[str, float | str]:
    settings = {}
    for name, value in expression.parameters:
        if name not in parameters:
            raise unknown(f"{expression.name} parameter", name, parameters)
        kind = _KINDS[parameters[name].annotation]
        try:
            settings[parameters[name].name] = kind(value)
            if name == "seed" and not 0 <= int(value) < 2**31:
                raise ValueError
        except ValueError:
            wanted = "a whole number, not below 0" if kind is int else "a number"
            raise UsageError(f"{name} of {expression.name} must be {wanted}, not {value!r}.") from None
    return settings
