"""Predictions for the decoy, whose holders sleep, so that the answers hold on a busy machine."""

import os

import pytest
from driver import build, line_of, record, report, tautline, value
from pytest import approx


@pytest.fixture(scope="module")
def decoy(tmp_path_factory):
    return record(tmp_path_factory.mktemp("decoy"), build("decoy.c"))


def predict(result, *options):
    (row,) = report(result, *options, command="whatif")
    assert row["low_ns"] <= row["predicted_ns"] <= row["high_ns"]
    return row["predicted_ns"] / row["measured_ns"], row["bottleneck"]


def test_the_next_bottleneck_takes_over(decoy):
    assert predict(decoy) == (1, "ledger_lock")
    assert predict(decoy, "--remove", "log_lock") == (approx(1, abs=0.02), "ledger_lock")
    assert predict(decoy, "--remove", "ledger_lock") == (approx(0.6, abs=0.04), "log_lock")
    both = "--remove", "ledger_lock", "--remove", "log_lock"
    assert predict(decoy, *both)[0] == approx(0.55, abs=0.04)
    assert predict(decoy, "--shorten", "ledger_lock=1.25")[0] == approx(0.8, abs=0.04)
    assert predict(decoy, "--faster", "post_transfer=1.25")[0] == approx(0.8, abs=0.04)
    assert predict(decoy, "--split", "ledger_lock=64")[0] == approx(0.6, abs=0.06)


def test_balancing_a_region_by_its_line(tmp_path):
    source = "openmp/planted.c"
    result = record(tmp_path, build(source, "-fopenmp"))
    place = f"openmp/planted.c:{line_of(source, 'IMBALANCE')}"
    (row,) = report(result, "--balance", place, command="whatif")
    assert row["measured_ns"] - row["predicted_ns"] == approx(50e6, rel=0.15)


def test_a_pool_shares_out_its_jobs_anew_on_more_processors(tmp_path):
    result = record(tmp_path, "taskset", "-c", str(min(os.sched_getaffinity(0))), build("pool.c"))
    line = line_of("pool.c", "TAKEN")
    assert value(result, f"SELECT sum(count) FROM holds WHERE line = {line}") >= 195
    assert predict(result, "--cpus", "2") == (approx(0.51, abs=0.03), "the number of processors")


def test_the_curve(decoy):
    assert [row["cpus"] for row in report(decoy, "--curve", command="whatif")][::4] == [1, 16, 256]


@pytest.mark.parametrize(
    "option, advice",
    [
        ("--remove=nothing", "such as “ledger_lock”"),
        ("--faster=nothing=2", "No function called"),
        ("--faster=teller", "positive number"),
        ("--split=ledger_lock=0", "positive number"),
        ("--balance=decoy.c:1", "nothing that this change applies to"),
        ("--cpus=0", "at least 1"),
    ],
)
def test_mistakes(decoy, option, advice):
    done = tautline("whatif", decoy, option, check=False)
    assert (done.returncode, done.stdout) == (2, "") and advice in done.stderr


@pytest.mark.parametrize("way", ["signal", "cancel"])
def test_a_dismissed_helper_hides_nothing(tmp_path, way):
    result = record(tmp_path, build("helpers.c"), way)
    assert value(result, "SELECT impact_ns FROM objects WHERE name = 'work_lock'") > 130e6
    (row,) = report(result, "--remove", "work_lock", command="whatif")
    assert row["predicted_ns"] == approx(row["measured_ns"] / 2, rel=0.15)
