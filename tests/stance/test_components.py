import numpy as np
import pytest

from citance.resources.parser import english
from citance.stance import relatedness
from citance.stance.anchors import Anchor, Domain, phrase_anchors, word_anchors
from citance.stance.contrast import Relation, relate
from citance.stance.forest import fit_forest, probability
from citance.stance.knowledge import Knowledge
from citance.stance.sentiment import analyse_sentiment
from citance.stance.targets import candidates


def test_targeted_sentiment_by_hand():
    doc = english()("Harmful boxing is fun but not safe")
    sentiment = analyse_sentiment(list(doc), doc[:2])
    assert [(t.word, t.polarity, t.shifters) for t in sentiment.terms] == [
        ("fun", 1, ()),
        ("safe", -1, ("not",)),
    ]
    p, n = 2**-0.5, 5**-0.5
    assert sentiment.score == pytest.approx((p - n) / (p + n + 1))


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("a lack of success", -1 / 2),
        ("it does not prevent success", 1 / 2),
        ("not only good", 1 / 2),
        ("no a b c d e f g good", -1 / 2),
        ("no a b c d e f g h good", 1 / 2),
    ],
)
def test_shifters(text, score):
    assert analyse_sentiment(list(english()(text))).score == pytest.approx(score)


def test_candidates_are_subtrees_and_their_parts():
    found = {span.text for span in candidates(english()("Exposure to violent games causes aggression"))}
    assert {"Exposure to violent games", "Exposure", "violent games", "games", "aggression"} <= found


def test_the_measures_tell_likeness_from_contrast():
    assert (
        relatedness.morphological("advertise", "advertising")
        == 1
        > relatedness.morphological("democracy", "democrat")
        > 0
    )
    assert relatedness.vector_cosine("cat", "dog") > relatedness.vector_cosine("cat", "tax")
    for measure in (relatedness.wordnet_chain, relatedness.polarity_lsa):
        assert measure("atheism", "theism") < 0 < measure("big", "large")
        assert measure("cat", "zzzz") == 0


def test_the_weightiest_pair_is_the_anchor_and_others_only_flip_it():
    claim, topic = [Anchor("a", 1, 1), Anchor("b", 10, -1)], [Anchor("x", 1, 1), Anchor("y", 1, 1)]
    assert relate(claim, topic, np.array([[0.9, 0.0], [0.0, 0.5]])) == Relation(-0.5, "b", "y")
    assert relate(claim, topic, np.array([[-0.9, 0.0], [0.0, 0.5]])) == Relation(0.5, "b", "y")
    assert relate(claim, topic, np.zeros((2, 2))) == Relation()


@pytest.mark.parametrize(
    ("text", "polarity"), [("smoking", 1), ("a ban on smoking", -1), ("the smoking ban", -1)]
)
def test_a_flipping_word_turns_an_anchor(text, polarity):
    (anchor,) = word_anchors(english()(text)[:], Domain([]))
    assert anchor.polarity == polarity


def test_phrase_anchors_are_dominant_and_longest():
    domain = Domain(["free trade helps", "free trade hurts", "cats sleep " * 100])
    anchors = phrase_anchors(english()("free trade for people")[:], domain, Knowledge())
    assert [anchor.text for anchor in anchors] == ["free trade"]


def test_the_stored_forest_predicts_as_it_was_taught():
    features = np.random.default_rng(0).random((400, 2))
    forest = fit_forest(features, features[:, 1] > 0.5)
    assert probability(forest, np.array([0.5, 0.9])) > 0.8 > 0.2 > probability(forest, np.array([0.5, 0.1]))
