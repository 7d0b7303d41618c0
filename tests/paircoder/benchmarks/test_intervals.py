import random

import pytest
from scipy import stats

from paircoder.benchmarks import intervals
from paircoder.benchmarks.formatting import bounds, format_metric
from paircoder.benchmarks.grades import PASS_AT_1, Metric


@pytest.mark.parametrize(("passed", "total"), [(0, 1), (7, 24), (109, 109)])
def test_a_share_agrees_with_scipy(passed, total):
    ours = intervals.of_share([1] * passed + [0] * (total - passed))
    theirs = stats.binomtest(passed, total).proportion_ci(method="wilson")
    assert (ours.low, ours.high) == pytest.approx(theirs)


def test_a_mean_agrees_with_scipy():
    values = [0.2, -0.1, 0.4, 0.05, 0.3]
    ours = intervals.of_mean(values)
    assert (ours.low, ours.high) == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval()
    )
    assert intervals.of_mean([0.2]).low is intervals.of_mean([0, 0, 0]).low is None
    assert intervals.of_mean([0.8, 1, 1], 0, 1).high == 1


@pytest.mark.parametrize(
    ("fixed", "broken", "tasks"), [(0.2, 0.05, 24), (0.05, 0, 10), (0.3, 0.2, 200)]
)
def test_a_paired_difference_covers_the_truth(fixed, broken, tasks):
    draw = random.Random(0)
    samples = (
        draw.choices([1, -1, 0], [fixed, broken, 1 - fixed - broken], k=tasks) for _ in range(2000)
    )
    found = list(map(intervals.of_change_in_share, samples))
    assert sum(each.low <= fixed - broken <= each.high for each in found) >= 0.94 * len(found)
    assert max(each.high - each.low for each in found) < 4 / tasks**0.5


def test_no_change_in_a_few_tasks_is_not_certainty():
    found = intervals.of_change_in_share([0] * 10)
    assert bounds(found, PASS_AT_1, signed=True) == "−23.1 to +23.1"


def test_a_small_distance_keeps_its_digits():
    assert [format_metric(each, Metric("cd", "CD")) for each in (0.00042, 0.5, 0)] == [
        "0.00042",
        "0.500",
        "0.000",
    ]
