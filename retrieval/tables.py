"""Print the Houston paper's four tables, and the default's figures, as Markdown.

    python retrieval/tables.py DATA [--exhaustive]

DATA holds scisumm/ and scifact/ (docs/evaluation.md). Fitted models and slow scores are cached, so only the
first run is long. --exhaustive also runs the two slowest neural methods on every sentence of every set, which
takes hours without a GPU.
"""

import argparse
import tarfile
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from citance.core.labels import LabelledPaper
from citance.evaluation.claims import rationales_as_links
from citance.evaluation.linking import LinkScore, score_runs
from citance.evaluation.reports import markdown_table
from citance.evaluation.scisumm import Topic, read_topics
from citance.evaluation.splits import folds
from citance.evaluation.tally import Tally, total
from citance.retrieval.corpus import Corpus
from citance.retrieval.facets.classifiers import CLASSIFIERS
from citance.retrieval.ltr.ranker import LEARNERS
from citance.workflows.evaluate_link import Experiment
from citance.workflows.train import read_text_corpus

SINGLE = (
    *(
        "tfidf-1:1",
        "tfidf-1:2",
        "tfidf-1:3",
        "tfidf-2:3",
        "bm25",
        "ql",
        "kl",
        "plm",
        "lda",
        "wmd",
        "wmd-pretrained",
    ),
    *("scl", "dense", "pyserini-bm25", "pyserini-ql", "filter(bm25, cross-encoder, n=20)"),
)
SLOW = ("cross-encoder", "filter(bm25, entailment, n=20)")
RULES = ("rules-v1", "rules-v2", "rules-v3", "always-method")
COMBINATIONS = ("linear(tfidf-1:3, wmd)", "filter(tfidf-1:3, wmd, n=5)", "rrf(bm25, dense)")

Topics = Sequence[Topic]


def papers(topics: Topics) -> list[LabelledPaper]:
    return [topic.labelled for topic in topics]


def show(title: str, headings: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    print(f"### {title}\n\n{markdown_table(headings, rows)}", flush=True)


class Tables:
    def __init__(self, data: Path, corpus: Corpus) -> None:
        self.corpus, self.abstracts = corpus, rationales_as_links(data / "scifact", "dev")
        names = ("Training-Set-2017", "Test-Set-2017", "Test-Set-2018")
        self.training, self.test, self.test_2018 = (read_topics(data / "scisumm" / name) for name in names)
        # The paper's validation split: by number of citances, every third paper.
        self.validation = sorted(self.training, key=lambda topic: len(topic.labelled.citances))[2::3]
        self.rest = [topic for topic in self.training if topic not in self.validation]

    def score(
        self, method: str, on: Topics, fit: Topics = (), facets: Sequence[str] = ("always-method",)
    ) -> list[LinkScore]:
        return list(
            score_runs(on, Experiment([(papers(fit), papers(on))], self.corpus).runs(method, facets), 3)
        )

    def single(self, exhaustive: bool) -> None:
        sets = self.training, self.test, self.test_2018
        rows = [
            [
                f"`{m}`",
                *(
                    self.score(m, on)[0].f1 if exhaustive or m in SINGLE or on is self.test else "not run"
                    for on in sets
                ),
            ]
            for m in (*SINGLE, *SLOW, *["entailment"] * exhaustive)
        ]
        show("Single methods", ("plain F1, top 3", "Training 2017", "Test 2017", "Test 2018"), rows)

    def facets(self) -> None:
        def rows(names: Sequence[str], *columns: list[LinkScore]) -> list[list[str]]:
            cells = [
                [f"{s.facet_micro_f1:.3f} / {s.facet_macro_f1:.3f}" for s in column] for column in columns
            ]
            return [[f"`{name}`", *row] for name, *row in zip(names, *cells, strict=True)]

        columns = (self.score("bm25", on, facets=RULES) for on in (self.training, self.test))
        show("Facets by rule", ("micro / macro F1", "Training 2017", "Test 2017"), rows(RULES, *columns))
        names = (*CLASSIFIERS, "learned", "always-method")
        crossed = Experiment(list(folds(papers(self.training), 10)), self.corpus).runs("learned", names)
        fitted = (
            self.score("learned", self.validation, self.rest, names),
            self.score("learned", self.test, self.training, names),
        )
        show(
            "Facets by classifier",
            ("micro / macro F1", "10 held-out training papers", "Test 2017", "Training 2017, 10 folds"),
            rows(names, *fitted, list(score_runs(self.training, crossed, 3))),
        )

    def combinations(self) -> None:
        splits = (self.training, self.training), (self.validation, self.rest), (self.test, self.training)
        methods = (*COMBINATIONS, *(f"ltr(learner={learner})" for learner in LEARNERS), "learned")
        show(
            "Combinations",
            (
                "plain F1, top 3",
                "fitted on and scored on Training 2017",
                "10 held-out training papers",
                "Test 2017",
            ),
            ([f"`{method}`", *(self.score(method, *split)[0].f1 for split in splits)] for method in methods),
        )

    def default(self) -> None:
        rows = []
        for name, method, context in (
            ("`learned`", "learned", True),
            ("`learned --no-context`", "learned", False),
            ("`bm25`", "bm25", True),
        ):
            runs = Experiment([((), papers(self.test_2018))], None, context=context).runs(method)
            (two,), (three,) = (score_runs(self.test_2018, runs, k) for k in (2, 3))
            refitted = Experiment([(papers(self.training), papers(self.test))], None, context=context).runs(
                method
            )
            (run,) = Experiment([((), self.abstracts)], None, context=context).runs(method)
            citances = (citance for paper in self.abstracts for citance in paper.citances)
            biomedical = total(Tally.of(c.relevant, set(run.top(c.query.id, 2))) for c in citances)
            interval = f"{two.f1:.3f} ({two.f1_low:.3f}–{two.f1_high:.3f})"
            rows.append(
                [
                    name,
                    two.official_f1,
                    interval,
                    three.official_facet_f1,
                    next(score_runs(self.test, refitted, 3)).f1,
                    biomedical.f1,
                ]
            )
        headings = (
            "F1",
            "Test 2018, official, top 2",
            "Test 2018, plain, top 2",
            "Test 2018, official facets, top 3",
        )
        show("The default", (*headings, "Test 2017, plain, top 3", "SciFact dev, top 2"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--exhaustive", action="store_true")
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        tarfile.open(arguments.data / "scisumm/scisummnet.tar.xz") as archive,
    ):
        archive.extractall(folder, filter="data")
        tables = Tables(arguments.data, read_text_corpus([Path(folder)]))
    tables.default()
    tables.facets()
    tables.combinations()
    tables.single(arguments.exhaustive)


if __name__ == "__main__":
    main()
