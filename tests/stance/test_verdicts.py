import numpy as np

from citance import Sentence
from citance.resources.hub import NLI
from citance.stance.verdicts import VERDICTS, decide, premise
from citance.text.abbreviations import abbreviations_for


def test_low_confidence_is_unclear():
    probabilities = np.array(
        [[0.7, 0.2, 0.1], [0.1, 0.2, 0.7], [0.3, 0.3, 0.4], [0.5, 0.02, 0.48], [0.5, 0.45, 0.05]]
    )
    decided = [VERDICTS[n] for n in decide(probabilities, [0.45, 0.4, 0.45])]
    assert decided == ["supports", "contradicts", "unclear", "supports", "unclear"]


def test_a_long_premise_is_cut_around_the_evidence():
    text = "Filler goes on and on, " * 300 + "and naps improved recall, " + "with more filler, " * 300
    cut = premise([Sentence("p", 1, text)], "Naps improve recall.", {})
    assert "naps improved recall" in cut
    assert 1400 < len(cut) <= 1500


def test_a_claim_in_another_language_is_unclear(naps):
    (row,) = naps.evidence("Ein Mittagsschlaf verbessert das Gedächtnis für Wortpaare.", paper="nap-trial")
    assert (row.verdict, row.confidence < 0.5) == ("unclear", True)


def test_another_nli_model_has_a_head_too(naps, monkeypatch):
    monkeypatch.setenv(NLI.variable, "cross-encoder/nli-MiniLM2-L6-H768")
    (row,) = naps.evidence("An afternoon nap improves memory for word pairs.", paper="nap-replication")
    assert row.verdict == "contradicts"


def test_an_abbreviation_is_spelled_out_where_the_claim_spells_it_out():
    texts = [
        "We gave goal-directed therapy (GDT) in the intensive care unit (ICU).",
        "GDT shortened ICU stays (SD).",
    ]
    found = abbreviations_for("Goal-directed therapy helps.", texts)
    assert (
        premise([Sentence("p", 2, texts[1])], "", found) == "goal-directed therapy shortened ICU stays (SD)."
    )
