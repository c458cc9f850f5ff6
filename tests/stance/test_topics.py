import pytest

from citance.stance.topics import Topic, parse_topic


@pytest.mark.parametrize(
    ("text", "target", "sentiment"),
    [
        ("We should ban boxing", "boxing", -1),
        ("This house would embrace multiculturalism", "multiculturalism", 1),
        ("This house would never have children", "have children", -1),
        ("This house believes that it is sometimes right to restrict free speech", "free speech", -1),
        ("We should not abolish the monarchy.", "the monarchy", 1),
        ("Is nuclear power safe?", "nuclear power", 1),
        ("Should smoking be banned in public places?", "smoking", -1),
        ("Does coffee cause cancer?", "coffee", -1),
        ("Social media does more harm than good", "Social media", -1),
        ("Homework is not useful", "Homework", -1),
        ("Statins prevent dementia", "Statins", 1),
        ("A ban on boxing", "boxing", -1),
        ("nuclear power", "nuclear power", 1),
    ],
)
def test_target_and_sentiment_are_derived(text, target, sentiment):
    topic = parse_topic(text)
    assert (topic.target, topic.sentiment) == (target, sentiment)


def test_a_question_becomes_a_statement():
    assert parse_topic("Is nuclear power safe?").proposition == "Nuclear power is safe."


def test_what_is_given_overrules_what_is_derived():
    assert parse_topic("We should ban boxing", "combat sports", 1) == Topic(
        "We should ban boxing.", "combat sports", 1
    )
    assert parse_topic("We should ban boxing", target="ban boxing").sentiment == 1


@pytest.mark.parametrize(
    "text", ["x", "Is", "Is it", "We should", "should", "This house would", "not not", "It is to", "A is"]
)
def test_a_fragment_still_gives_a_target(text):
    assert parse_topic(text).target
