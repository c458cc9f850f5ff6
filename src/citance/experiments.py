"""The facade of `citance eval` and `citance train`. Each function mirrors a command."""

import shutil
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from citance.core.errors import UsageError
from citance.core.results import Results
from citance.evaluation import splits
from citance.evaluation.linking import LinkScore, read_link_run, score_runs
from citance.evaluation.scisumm import read_topics
from citance.evaluation.search import (
    MEASURES,
    SearchCollection,
    SearchScore,
    parse_measure,
    read_search_collection,
    score_search,
)
from citance.formats.batches import read_queries
from citance.formats.files import PathLike, writing
from citance.formats.letor import write_letor
from citance.formats.models import save_model
from citance.formats.trec import Run, read_qrels, read_run
from citance.indexing.engines import library_location, open_index
from citance.resources.memo import remembering
from citance.retrieval.corpus import Corpus, CorpusModel, LibraryCorpus
from citance.retrieval.expressions import Expression, parse_method
from citance.retrieval.facets.learned import LearnedFacets
from citance.retrieval.facets.registry import build_facet_method
from citance.retrieval.ltr.ranker import Ranker
from citance.retrieval.registry import build_scorer
from citance.retrieval.training import fitted, is_trainable, state_of
from citance.workflows.batch import check_count
from citance.workflows.evaluate_link import Experiment, Split, corpus_of, facet_examples, write_link_report
from citance.workflows.evaluate_search import index_of, search_runs, write_search_report
from citance.workflows.train import labelled_from_qrels, read_labelled, read_text_corpus


def evaluate_link(
    data: PathLike,
    *,
    methods: Sequence[str] = (),
    facets: Sequence[str] = ("learned",),
    runs: Sequence[PathLike] = (),
    k: int = 3,
    context: bool = True,
    train: Sequence[PathLike] = (),
    folds: int | None = None,
    gold: PathLike | None = None,
    corpus: Sequence[PathLike] = (),
    output: PathLike | None = None,
) -> Results[LinkScore]:
    """Score methods, and runs made elsewhere, on a CL-SciSumm folder.

    Methods are refitted on `train`, or cross-validated by paper in `folds`, or else used as they ship.
    `lda`, `wmd` and `scl` learn from `corpus`, or else from the papers at hand.
    """
    check_count(k)
    methods = methods or (() if runs else ("learned", "bm25"))
    for method in methods:
        build_scorer(method)
    for method in facets:
        build_facet_method(method)
    topics = read_topics(Path(data), None if gold is None else Path(gold))
    papers, extra = [topic.labelled for topic in topics], read_labelled(_paths(train))
    parts: list[Split] = [(extra, papers)]
    if folds is not None:
        parts = [([*extra, *training], held_out) for training, held_out in splits.folds(papers, folds)]
    texts = read_text_corpus(_paths(corpus)) if corpus else corpus_of([*extra, *papers])
    given = [read_link_run(Path(path), topics) for path in runs]
    with remembering():
        made = [
            run for method in methods for run in Experiment(parts, texts, k, context).runs(method, facets)
        ]
    scores = Results(LinkScore, score_runs(topics, made + given, k))
    if output is not None:
        write_link_report(Path(output), topics, made + given, scores, k)
    return scores


def evaluate_search(
    data: PathLike | None = None,
    *,
    methods: Sequence[str] = (),
    runs: Sequence[PathLike] = (),
    split: str | None = None,
    topics: PathLike | None = None,
    qrels: PathLike | None = None,
    library: str | None = None,
    measures: Sequence[str] = MEASURES,
    k: int = 100,
    output: PathLike | None = None,
) -> Results[SearchScore]:
    """Score methods and TREC runs on a SciFact or BEIR folder, or on one's own library, topics and qrels."""
    check_count(k)
    methods = methods or (() if runs else ("bm25",))
    for measure in measures:
        parse_measure(measure)
    for method in methods:
        build_scorer(method)
    if data is not None and not (topics or qrels):
        collection = read_search_collection(Path(data), split)
    elif data is None and qrels and (topics or not methods):
        collection = SearchCollection(None, read_queries(topics) if topics else [], read_qrels(Path(qrels)))
    else:
        raise UsageError("Give either a data set's folder, or --qrels with --topics or --run.")
    scored: dict[str, Run] = {str(path): read_run(Path(path)) for path in runs}
    if methods:
        with index_of(collection.corpus, library) as index, remembering():
            scored = search_runs(index, collection, methods, k) | scored
    scores = Results(SearchScore, score_search(collection.qrels, scored, measures))
    if output is not None:
        write_search_report(Path(output), collection, scored, scores)
    return scores


def train_link(
    output: PathLike,
    data: Sequence[PathLike] = (),
    *,
    method: str = "learned",
    topics: PathLike | None = None,
    qrels: PathLike | None = None,
    library: str | None = None,
    letor: PathLike | None = None,
) -> str:
    """Fit a method on data sets, on one's own topics and qrels, or on both. Returns the method to use."""
    expression = parse_method(method)
    if not is_trainable(unfitted := build_scorer(expression)):
        raise UsageError(f"{expression} has nothing to fit on labels. Choose learned, linear(a, b) or ltr.")
    if letor is not None and not isinstance(unfitted, Ranker):
        raise UsageError("LETOR export is of ltr's training queries. Add --method ltr, or ltr(a, b, ...).")
    if (topics is None) != (qrels is None) or not (data or topics):
        raise UsageError("Give a data set's folder, or --topics with --qrels.")
    papers = read_labelled(_paths(data))
    with ExitStack() as stack:
        corpus: Corpus = corpus_of(papers)
        if topics is not None and qrels is not None:
            index = stack.enter_context(closing(open_index(library_location(library))))
            papers += labelled_from_qrels(index, Path(topics), Path(qrels))
            corpus = LibraryCorpus(index)
        stack.enter_context(remembering())
        scorer = fitted(build_scorer(expression, corpus), papers)
        if letor is not None and isinstance(scorer, Ranker):
            with writing(Path(letor)) as file:
                write_letor(scorer.samples(papers), file)
    trained_on = f"{sum(len(paper.citances) for paper in papers)} citances of {len(papers)} papers"
    save_model(Path(output), "link", {"method": str(expression), "fitted": state_of(scorer)}, trained_on)
    return _using("trained", output)


def train_facets(output: PathLike, data: Sequence[PathLike]) -> str:
    """Refit the default facet method on CL-SciSumm folders. Returns the facet method to use."""
    citations, labels = facet_examples(build_scorer("learned"), read_labelled(_paths(data)))
    if not labels:
        raise UsageError("No citance there has a facet. Give folders in CL-SciSumm's layout.")
    save_model(
        Path(output),
        "facets",
        LearnedFacets().fitted(citations, labels).state or {},
        f"{len(labels)} citances",
    )
    return _using("trained", output)


def train_corpus(output: PathLike, paths: Sequence[PathLike], *, method: str) -> str:
    """Fit `lda`, `wmd` or `scl` on papers. Returns the method to use."""
    expression = parse_method(method)
    if expression.name not in ("lda", "wmd", "scl"):
        raise UsageError(f"{expression.name} does not learn from a corpus. Choose lda, wmd or scl.")
    scorer = build_scorer(expression, read_text_corpus(_paths(paths)))
    model: CorpusModel = getattr(scorer, "scorer", scorer)  # type: ignore[assignment]
    with model.fitted_file().open("rb") as source, writing(Path(output)) as target:
        shutil.copyfileobj(source, target.buffer)
    return _using(expression.name, output)


def _paths(paths: Sequence[PathLike]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]


def _using(method: str, model: PathLike) -> str:
    return str(Expression(method, (), (("model", str(model)),)))
