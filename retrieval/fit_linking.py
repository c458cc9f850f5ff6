"""Fit the link and facet models that ship with Citance.

    python retrieval/fit_linking.py DATA

DATA holds scisumm/ and scifact/ (docs/evaluation.md). Nothing here reads a set that figures are reported on,
except Test 2017, whose figures come from a model fitted without it.
"""

import sys
from dataclasses import replace
from pathlib import Path

from citance.formats.models import save_model, shipped_path
from citance.retrieval.facets.learned import LearnedFacets
from citance.retrieval.learned.scorer import Learned
from citance.retrieval.ltr.ranker import LEARNERS, PAPER_FEATURES, Ranker
from citance.retrieval.registry import build_scorer
from citance.retrieval.training import fitted, state_of
from citance.workflows.evaluate_link import corpus_of, facet_examples
from citance.workflows.train import read_labelled

SCISUMM = "CL-SciSumm Training 2017 and Test 2017 (Jaidka, Chandrasekaran, Kan and others; CC BY 4.0)"
SCIFACT = "SciFact's training claims (Wadden and others, 2020)"


def main(data: Path) -> None:
    papers = read_labelled([data / "scisumm/Training-Set-2017", data / "scisumm/Test-Set-2017"])
    learned = fitted(Learned(), papers + read_labelled([data / "scifact"]))
    state = {"method": "learned", "fitted": state_of(learned)}
    save_model(shipped_path("learned"), "link", state, f"{SCISUMM}; for abstracts, {SCIFACT}")

    facets = LearnedFacets().fitted(*facet_examples(learned, papers))
    save_model(shipped_path("facets"), "facets", facets.state or {}, SCISUMM)

    corpus = corpus_of(papers)
    ranker = Ranker([build_scorer(name, corpus) for name in PAPER_FEATURES])
    for learner in LEARNERS:
        trained = fitted(replace(ranker, learner=learner), papers)
        state = {"method": f"ltr(learner={learner})", "fitted": state_of(trained)}
        save_model(shipped_path(f"ltr-{learner}"), "link", state, SCISUMM)
        print("fitted", learner, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
