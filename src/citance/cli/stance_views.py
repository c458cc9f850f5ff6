"""Stances, their explanations and their evaluation, laid out for a person."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from rich.text import Text

from citance.cli.views import line, table
from citance.core.results import Stance
from citance.evaluation.measures import COVERAGES, Figure

_COLOURS = {"pro": "green", "con": "red"}


def stances(rows: Sequence[Stance], explain: bool = False) -> None:
    for topic, grouped in groupby(rows, lambda row: row.topic):
        group = list(grouped)
        parsed = group[0].explanation["topic"]
        line(f"Topic: {topic}", "bold")
        line(f"Read as {'for' if parsed['sentiment'] > 0 else 'against'} “{parsed['target']}”.", "dim")
        line()
        for row in group:
            source = f"  [{row.sentence.place}]" if row.sentence else ""
            side = f"{row.stance.capitalize()} {row.score:+.2f}"
            line(Text.assemble((side, f"bold {_COLOURS[row.stance]}"), f"  {row.claim}", (source, "cyan")))
            if note := row.explanation.get("note"):
                line(note, "yellow", indent=4)
            for reason in _reasons(row.explanation) if explain else ():
                line(reason, "dim", indent=4)
        line()


def _reasons(explanation: Mapping[str, Any]) -> Iterator[str]:
    yield f"target: {explanation['target'] or 'none'}"
    terms = (
        f"{term['word']} {term['polarity'] * term['weight']:+.2f}"
        + (f" (after {', '.join(term['shifters'])})" if term["shifters"] else "")
        for term in explanation["sentiment_words"]
    )
    yield f"sentiment {explanation['sentiment']:+.2f}: {'; '.join(terms) or 'no sentiment word'}"
    basis = "no anchor pair"
    if anchors := explanation["anchors"]:
        basis = f"“{anchors['claim']}” and “{anchors['topic']}”, by {anchors['measure']}"
        if anchors["cue_counts"]["near"]:
            basis += " ({near} near, {consistent} consistent, {contrastive} contrastive)".format(
                **anchors["cue_counts"]
            )
    corpus = "" if explanation["cue_corpus"] else "; no cue corpus"
    yield f"targets consistent {explanation['consistency']:.2f}: {basis}{corpus}"
    for row in explanation.get("nli", ()):
        yield f"entails {row['entailment']:.2f}, contradicts {row['contradiction']:.2f}: {row['hypothesis']}"
    if shares := explanation.get("contributions"):
        yield "log odds of Pro: " + ", ".join(f"{name} {share:+.2f}" for name, share in shares.items())


def figures(rows: Sequence[Figure]) -> None:
    on_curves = [row for row in rows if row.measure.startswith("accuracy@")]
    if on_curves:
        curves = groupby(on_curves, lambda row: row.method)
        table(
            ("accuracy at coverage", *map(str, COVERAGES)),
            ((n, *(f"{r.value:.3f}" for r in c)) for n, c in curves),
        )
        line()
    table(
        ("of", "measure", "value"),
        ((row.method, row.measure, row.value) for row in rows if row not in on_curves),
    )
