import numpy as np
import pytest

from citance.evaluation.measures import accuracy_at_coverage, calibration_error, reliability
from citance.evaluation.official import score_official
from citance.evaluation.significance import bootstrap_interval, f1_of_counts, mean_of_counts, paired_p_value
from citance.evaluation.splits import folds
from citance.evaluation.tally import Tally, micro_and_macro_f1


def row(citing, offsets, facet, text="<S>x</S>"):
    names = ("Reference Article", "Citing Article", "Reference Offset", "Discourse Facet", "Reference Text")
    return dict(zip(names, ("P.xml", citing, offsets, facet, text), strict=True))


def test_the_official_scorers_quirks():
    gold = [
        row("a", "9", "Aim_Citation"),
        row("a", "['1', 2']", "Method Citation"),
        row("b", "3", "Aim_Citation"),
    ]
    gold += [row("c", "4", "Aim_Citation", "NA")]
    run = [
        row("a.xml", "'1','7'", "Method_Citation,Aim_Citation"),
        row("b", "8", "Aim_Citation"),
        row("c", "4", "Aim_Citation"),
    ]
    assert score_official([gold], run) == (Tally(1, 3, 2), Tally(1, 2, 1))


def test_micro_and_macro_f1():
    pairs = [({"a"}, {"a"}), ({"a", "b"}, {"a"}), ({"b"}, {"c"})]
    assert micro_and_macro_f1(pairs, "abc") == pytest.approx((4 / 7, 1 / 2))


def test_accuracy_at_coverage_averages_over_topics():
    scores, positive, topics = [0.9, -0.8, 0.5, 0.1, 0.7], [True, True, True, False, True], [1, 1, 1, 1, 2]
    assert accuracy_at_coverage(scores, positive, topics, [0.1, 0.7, 1.0]) == pytest.approx(
        [1, (2 / 3 + 1) / 2, 0.75]
    )


def test_calibration_error():
    assert calibration_error(reliability([0.95, 0.95, 0.25, 0.25], [1, 0, 0, 0])) == pytest.approx(
        (0.45 + 0.25) / 2
    )


def test_the_bootstrap_interval_is_near_the_normal_one():
    values = np.random.default_rng(1).normal(size=400)
    half = 1.96 * values.std() / 20
    interval = bootstrap_interval(np.column_stack([values, np.ones(400)]), mean_of_counts)
    assert interval == pytest.approx((values.mean() - half, values.mean() + half), abs=0.005)


def test_the_p_value_of_five_wins_in_five():
    better, worse = np.array([[3.0, 1, 1]] * 5), np.array([[1.0, 3, 3]] * 5)
    assert paired_p_value(better, worse, f1_of_counts) == pytest.approx(2 / 32, abs=0.01)
    assert paired_p_value(better, better, f1_of_counts) == 1


def test_each_group_is_held_out_once():
    assert list(folds("abc", 2)) == [(["b"], ["a", "c"]), (["a", "c"], ["b"])]
