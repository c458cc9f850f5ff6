"""The facade of `citance eval` and `citance train`. Each function mirrors a command."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import cast

from citance.core.errors import NotFoundError, UsageError
from citance.core.results import Results
from citance.evaluation import splits
from citance.evaluation.linking import LinkScore, read_link_run, score_runs
from citance.evaluation.measures import Figure
from citance.evaluation.scisumm import read_topics
from citance.evaluation.search import (
    MEASURES,
    SearchCollection,
    SearchScore,
    parse_measure,
    read_search_collection,
    score_search,
)
from citance.evaluation.stance_data import read_stance_topics
from citance.formats.batches import read_queries
from citance.formats.files import PathLike, writing
from citance.formats.letor import write_letor
from citance.formats.models import model_or_shipped, save_model
from citance.formats.trec import Run, read_qrels, read_run
from citance.indexing.engines import library_location, open_index
from citance.retrieval.corpus import Corpus, CorpusModel, LibraryCorpus
from citance.retrieval.expressions import Expression, parse_method
from citance.retrieval.facets.learned import LearnedFacets
from citance.retrieval.facets.registry import build_facet_method
from citance.retrieval.ltr.ranker import Ranker
from citance.retrieval.registry import build_scorer
from citance.retrieval.remembered import Remembered
from citance.retrieval.training import fitted, is_trainable, state_of
from citance.stance.knowledge import Knowledge
from citance.stance.methods import STANCE_METHODS, check_stance_method
from citance.stance.training import fit_stance
from citance.stance.verdict_training import fit_verdicts
from citance.workflows.batch import check_count
from citance.workflows.evaluate_evidence import evidence_figures, papers_of, read_cases, write_evidence_report
from citance.workflows.evaluate_link import Experiment, Split, corpus_of, facet_examples, write_link_report
from citance.workflows.evaluate_search import index_of, search_runs, write_search_report
from citance.workflows.evaluate_stance import stance_figures, write_stance_report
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
    made = [run for method in methods for run in Experiment(parts, texts, k, context).runs(method, facets)]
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
        with index_of(collection.corpus, library) as index:
            scored = search_runs(index, collection, methods, k) | scored
    scores = Results(SearchScore, score_search(collection.qrels, scored, measures))
    if output is not None:
        write_search_report(Path(output), collection, scored, scores)
    return scores


def evaluate_stance(
    data: PathLike,
    *,
    methods: Sequence[str] = STANCE_METHODS,
    split: str = "test",
    topic_only: bool = False,
    library: str | None = None,
    model: PathLike | None = None,
    output: PathLike | None = None,
) -> Results[Figure]:
    """Accuracy at ten coverages on IBM's Claim Stance data, and the figures of the model's components.

    The cue corpus is that of `library`, if one is named. With `topic_only`, each topic's target and sentiment
    are derived from its text.
    """
    for method in methods:
        check_stance_method(method)
    topics, state = read_stance_topics(Path(data), split), model_or_shipped(model, "stance")
    with _knowledge(library) as knowledge:
        figures = Results(Figure, stance_figures(state, topics, methods, knowledge, topic_only))
    if output is not None:
        write_stance_report(Path(output), figures)
    return figures


def evaluate_evidence(
    data: Sequence[PathLike],
    *,
    split: str = "dev",
    model: PathLike | None = None,
    output: PathLike | None = None,
) -> Results[Figure]:
    """Three-way verdicts on each claim's cited papers, for folders in SciFact's format."""
    state, rows, tables = model_or_shipped(model, "evidence"), [], {}
    for labelled in [read_cases(folder, split) for folder in _paths(data)]:
        found, tables[labelled.name] = evidence_figures(state, labelled)
        rows += found
    figures = Results(Figure, rows)
    if output is not None:
        write_evidence_report(Path(output), figures, tables)
    return figures


def train_stance(output: PathLike, data: PathLike, *, library: str | None = None, credit: str = "") -> None:
    """Fit every stance method on the training topics, with the cue corpus of `library` if one is named."""
    topics = read_stance_topics(Path(data), "train")
    with _knowledge(library) as knowledge:
        save_model(Path(output), "stance", fit_stance(topics, knowledge), credit or f"{len(topics)} topics")


def train_evidence(output: PathLike, data: Sequence[PathLike], *, credit: str = "") -> None:
    """Fit the verdict heads on the training claims of folders in SciFact's format."""
    sets = [read_cases(folder, "train") for folder in _paths(data)]
    cases = [case for labelled in sets for case in labelled.cases]
    state = fit_verdicts(
        cases, [verdict for labelled in sets for verdict in labelled.verdicts], papers_of(cases)
    )
    save_model(Path(output), "evidence", state, credit or f"{len(cases)} claims")


@contextmanager
def _knowledge(library: str | None) -> Iterator[Knowledge]:
    """As for `stance` itself, the default library counts if it exists."""
    try:
        index = open_index(library_location(library))
    except NotFoundError:
        if library:
            raise
        yield Knowledge()
        return
    with closing(index):
        yield Knowledge(index)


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
    model = cast(CorpusModel, scorer.scorer if isinstance(scorer, Remembered) else scorer)
    with model.fitted_file().open("rb") as source, writing(Path(output)) as target:
        shutil.copyfileobj(source, target.buffer)
    return _using(expression.name, output)


def _paths(paths: Sequence[PathLike]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]


def _using(method: str, model: PathLike) -> str:
    return str(Expression(method, (), (("model", str(model)),)))
