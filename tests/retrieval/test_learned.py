from dataclasses import replace

import pytest

from builders import labelled_papers
from citance import Probe, Sentence
from citance.retrieval.examples import task_of
from citance.retrieval.facets.protocol import Citation
from citance.retrieval.facets.registry import FACET_METHODS, build_facet_method
from citance.retrieval.registry import build_scorer


def test_the_parts_of_a_score_sum_to_it(naps):
    for link in naps.link("nap-trial", "Recall improves with slow-wave sleep [2]."):
        assert set(link.parts) == {"words", "neighbours", "place", "wording"}
        assert sum(link.parts.values()) == pytest.approx(link.score)


def test_other_citances_raise_the_sentence_that_they_point_to():
    probes, pool = task_of(labelled_papers()[0])
    others = [Probe(" ".join(pool.texts[30].split()[start:])) for start in range(3)]
    parts = build_scorer("learned").explain(probes[:1], replace(pool, citances=[probes[0], *others]))
    assert parts["other citances"].argmax() == 30


def test_a_citance_is_not_its_own_context():
    probes, pool = task_of(labelled_papers()[0])
    alone, with_itself = (
        build_scorer("learned").score(probes[:1], replace(pool, citances=c)) for c in ((), probes[:1] * 2)
    )
    assert alone.tolist() == with_itself.tolist()


@pytest.mark.parametrize(
    ("text", "v1", "v2", "v3"),
    [
        ("Their results were poor", "result", "result", "result"),  # a facet's name
        ("The purpose was plain", "aim", "aim", "aim"),  # a synonym of a word
        ("It was objectively so", "aim", "aim", "method"),  # a synonym of a name
        ("A directional antenna", "method", "aim", "method"),  # only by an irrelevant sense
        ("Cats purr", "method", "method", "method"),
    ],
)
def test_the_three_versions_of_the_rules(text, v1, v2, v3):
    assert [build_facet_method(f"rules-v{n}").predict([Citation(text, [])])[0] for n in (1, 2, 3)] == [
        v1,
        v2,
        v3,
    ]


@pytest.mark.parametrize("name", [name for name in FACET_METHODS if not name.startswith(("rules", "always"))])
def test_each_facet_classifier_learns(name):
    citations = [Citation("They reached high accuracy", []), Citation("We use their parser", [])]
    method = build_facet_method(name).fitted(
        citations * 20, [frozenset({"result"}), frozenset({"method"})] * 20
    )
    assert method.predict(citations) == ["result", "method"]


def test_the_default_facet_reads_the_linked_sentences():
    result = Sentence(
        "p", 1, "Accuracy improved to 91.2%, significantly higher than the best result.", "Results"
    )
    method = Sentence("p", 1, "We use a beam search algorithm over the lattice.", "Methods")
    citations = [Citation("See their paper", [sentence] * 3) for sentence in (result, method)]
    refitted = build_facet_method("learned").fitted(
        citations * 20, [frozenset({"result"}), frozenset({"method"})] * 20
    )
    assert refitted.predict(citations) == ["result", "method"]


def test_the_shipped_facet_model_tells_a_result_from_a_method():
    texts = [
        "They report results with a precision of 91.2% and a recall of 85%, the best accuracy",
        "We use their parser",
    ]
    citations = [Citation(text, [Sentence("p", 1, text, None)] * 3) for text in texts]
    assert build_facet_method("learned").predict(citations) == ["result", "method"]
