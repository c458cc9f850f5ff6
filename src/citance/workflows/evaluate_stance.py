"""Evaluating stance methods, and the published model's components, on labelled topics."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from citance.core.labels import LabelledTopic
from citance.core.progress import track
from citance.core.results import Results
from citance.evaluation.measures import (
    COVERAGES,
    Figure,
    accuracy_at_coverage,
    calibration_error,
    reliability,
)
from citance.evaluation.reports import plot, write_tables
from citance.formats.models import State
from citance.stance.forest import probability
from citance.stance.knowledge import Knowledge
from citance.stance.methods import judge_stance
from citance.stance.modular import read_debate
from citance.stance.training import debate_of, gold_contrasts
from citance.text.analyser import words
from citance.text.overlap import SIGNIFICANT_OVERLAP, jaccard

SENTIMENT, CONTRAST, TARGETS = "claim sentiment", "contrast", "target identification"


def stance_figures(
    state: State,
    topics: Sequence[LabelledTopic],
    methods: Sequence[str],
    knowledge: Knowledge,
    text_only: bool,
) -> Iterator[Figure]:
    claims = [claim for topic in topics for claim in topic.claims]
    groups = np.repeat(np.arange(len(topics)), [len(topic.claims) for topic in topics])
    readings = [
        r for t in track(topics, "Topics") for r in read_debate(state, debate_of(t, text_only), knowledge)
    ]
    is_pro = np.array([claim.is_pro for claim in claims])
    for method in methods:
        scores = np.array([judged.score for judged in judge_stance(state, method, readings)])
        yield from _curve(method, accuracy_at_coverage(scores, is_pro, groups))
        if method == "combined":
            yield Figure(
                method, "calibration error", calibration_error(reliability((1 + scores) / 2, is_pro))
            )

    annotated = [
        (r, claim, group) for r, claim, group in zip(readings, claims, groups, strict=True) if claim.target
    ]
    if not annotated:
        return
    found = [(reading.target or "", claim.target) for reading, claim, _ in annotated]
    yield Figure(TARGETS, "exact", float(np.mean([words(guess) == words(gold) for guess, gold in found])))
    yield Figure(
        TARGETS, "relaxed", float(np.mean([jaccard(*pair) >= SIGNIFICANT_OVERLAP for pair in found]))
    )
    sentiments = [(reading.targeted.score, claim.sentiment > 0, group) for reading, claim, group in annotated]
    yield from _curve(SENTIMENT, accuracy_at_coverage(*zip(*sentiments, strict=True)))
    yield from _contrast_figures(state, topics, knowledge)


def _contrast_figures(
    state: State, topics: Sequence[LabelledTopic], knowledge: Knowledge
) -> Iterator[Figure]:
    """On the annotated targets. As in the model, claims are ranked by how surely they are consistent."""
    pairs = [
        (*pair, group) for group, topic in enumerate(topics) for pair in gold_contrasts(topic, knowledge)
    ]
    if not pairs:
        return
    contrasts, consistent, groups = zip(*pairs, strict=True)
    chances = np.array([probability(state["contrast"], contrast.features()) for contrast in contrasts])
    yield from _curve(CONTRAST, accuracy_at_coverage(2 * chances - 1, consistent, groups))
    yield Figure(
        CONTRAST, "always consistent", accuracy_at_coverage(np.ones(len(pairs)), consistent, groups)[-1]
    )
    yield Figure(CONTRAST, "pairs", len(pairs))
    yield Figure(CONTRAST, "pairs with cue counts", sum(contrast.counts.near > 0 for contrast in contrasts))


def _curve(name: str, accuracies: Sequence[float]) -> list[Figure]:
    return [
        Figure(name, f"accuracy@{level}", value) for level, value in zip(COVERAGES, accuracies, strict=True)
    ]


def curves(figures: Sequence[Figure]) -> dict[str, list[float]]:
    found: dict[str, list[float]] = {}
    for figure in figures:
        if figure.measure.startswith("accuracy@"):
            found.setdefault(figure.method, []).append(figure.value)
    return found


def write_stance_report(folder: Path, figures: Results[Figure]) -> None:
    write_tables(figures, folder)
    by_name = curves(figures)
    methods = [name for name in by_name if name not in (SENTIMENT, CONTRAST)]
    for file, names in (("stance", methods), ("sentiment", [SENTIMENT]), ("contrast", [CONTRAST])):
        if names and names[0] in by_name:
            with plot(folder / f"{file}.png") as axes:
                for name, marker in zip(names, "os^vDPX*", strict=False):
                    axes.plot(COVERAGES, by_name[name], marker=marker, markersize=4, label=name)
                axes.set(xlabel="coverage", ylabel="accuracy")
                axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
