"""Guards the hot paths by their instructions, which no load can change."""

import os
import re
import subprocess

import pytest
from driver import BUILD, TAUTLINE, value

VALGRIND = ["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null"]
# Whether a call counts as slow depends on how fast the machine runs valgrind.
QUICK_CALLS = ["--toggle-collect=slept_in_slow_call*", "--collect-atstart=yes"]


def count(folder, *command):
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, check=True)
    return int(re.search(r"Collected : (\d+)", done.stderr)[1])


def each_operation(tmp_path, program, name, *options):
    counts = []
    for operations in 20_000, 60_000:
        recorder = [TAUTLINE, "record", "--no-samples", *options] if options else []
        subject = [BUILD / "benchmarks" / program, name, str(operations)]
        counts.append(count(tmp_path, *recorder, *VALGRIND, *QUICK_CALLS, *subject))
    return (counts[1] - counts[0]) / 40_000


@pytest.mark.parametrize(
    "program, name, options, budget",
    [
        ("lockbench", "free", [], 115),
        ("lockbench", "free", ["--start-paused"], 35),
        ("lockbench", "free", ["--level=all"], 510),
        ("workloads", "io", [], 195),
        ("workloads", "no-wait", [], 490),
    ],
    ids=str,
)
def test_added_instructions(tmp_path, program, name, options, budget):
    added = each_operation(tmp_path, program, name, *options, "--") - each_operation(
        tmp_path, program, name
    )
    assert budget / 3 < added < budget


COUNTED = [*VALGRIND, os.environ.get("TAUTLINE_COUNTED", TAUTLINE)]
# For each wait. Those that read stored totals must not grow with the run at all.
BUDGETS = {
    "record": 8500,
    "report": 100,
    "report --by object --from 1ns": 1900,
    "report --by spans": 1000,
    "whatif --cpus 4": 2700,
}


@pytest.fixture(scope="module")
def command_counts(tmp_path_factory):
    """Of two runs of a ring, with their numbers of waits."""
    folder = tmp_path_factory.mktemp("counts")
    ring = ["taskset", "-c", str(min(os.sched_getaffinity(0))), BUILD / "benchmarks/workloads"]
    runs = []
    for size in "80000", "180000":
        record = ["record", "--no-samples", "-o", size, "--", *ring, "ring", size]
        counts = {"record": count(folder, *COUNTED, *record)}
        for words in list(BUDGETS)[1:]:
            counts[words] = count(folder, *COUNTED, *words.split(), size)
        runs.append((value(folder / size, "SELECT sum(waits) FROM objects"), counts))
    return runs


@pytest.mark.parametrize("command", BUDGETS)
def test_instructions_for_a_wait(command_counts, command):
    (few, small), (many, large) = command_counts
    assert many - few > 50_000
    assert (large[command] - small[command]) / (many - few) < BUDGETS[command]
