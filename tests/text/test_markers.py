import pytest

from citance.text.markers import covered_clause, locate, strip_markers


@pytest.mark.parametrize(
    ("text", "stripped"),
    [
        ("Naps help (Lee et al., 2019; Wu and Li 2020a).", "Naps help."),
        ("Lee and Wu (2019) show that naps help.", "show that naps help."),
        ("As van der Berg et al. [4] note, naps help [3-6, 9].", "As note, naps help."),
        ("Naps help (3, 4) and heal [1], [2].", "Naps help and heal."),
        ("Naps help.12,13", "Naps help."),
        (r"Naps help~\citep[p. 3]{lee} and heal [see @wu, p. 2].", "Naps help and heal."),
        ("Naps help [<|multi_cit|>,7].", "Naps help."),
    ],
)
def test_markers_are_removed(text, stripped):
    assert strip_markers(text) == stripped


@pytest.mark.parametrize(
    "text",
    ["Scores lie in [0, 1].", "Deaths fell in 2019 (p < 0.05, n = 12).", "We ran f(2) on 1.5 ml (SD 2)."],
)
def test_other_brackets_stay(text):
    assert strip_markers(text) == text


def test_a_number_is_found_inside_a_range():
    assert locate("Naps help [112] and heal [10-14].", "[12]").text == "[10-14]"
    assert locate("Naps help [112].", "[12]") is None


TWO_CLAIMS = "Naps improve the recall of word pairs in adults [1], but coffee impairs deep sleep in most older people [2]."


@pytest.mark.parametrize(
    ("text", "marker", "clause"),
    [
        (TWO_CLAIMS, "[1]", "Naps improve the recall of word pairs in adults"),
        (TWO_CLAIMS, "[2]", "coffee impairs deep sleep in most older people"),
        (
            "Naps [1] and tea [2] help students.",
            "[2]",
            "Naps and tea help students.",
        ),
        ("Tea is old. Naps help memory.[2] Coffee does not.", "[2]", "Naps help memory."),
        (
            "We used the list of sleep stages made by Lee (2019), as well as the tests that were first made by Wu (2020).",
            "Lee (2019)",
            "We used the list of sleep stages made by",
        ),
        ("Lee et al. (2019) found that naps help.", "Lee et al., 2019", "found that naps help."),
    ],
)
def test_a_marker_covers_its_own_clause(text, marker, clause):
    assert covered_clause(text, locate(text, marker)) == clause
