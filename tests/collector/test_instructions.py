"""Guards the collector's hot paths by the instructions that they add, which no load can change."""

import re
import subprocess

import pytest
from driver import BUILD, TAUTLINE

VALGRIND = ["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null"]


def each_operation(tmp_path, program, name, *options):
    counts = []
    for operations in 20_000, 60_000:
        recorder = [TAUTLINE, "record", "--no-samples", *options] if options else []
        command = [*recorder, *VALGRIND, BUILD / "benchmarks" / program, name, str(operations)]
        done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=True)
        counts.append(int(re.search(r"Collected : (\d+)", done.stderr)[1]))
    return (counts[1] - counts[0]) / 40_000


@pytest.mark.parametrize(
    "program, name, options, budget",
    [
        ("lockbench", "free", [], 150),
        ("lockbench", "free", ["--start-paused"], 75),
        ("lockbench", "free", ["--level=all"], 750),
        ("workloads", "io", [], 220),
        ("workloads", "no-wait", [], 660),
    ],
    ids=str,
)
def test_added_instructions(tmp_path, program, name, options, budget):
    added = each_operation(tmp_path, program, name, *options, "--") - each_operation(
        tmp_path, program, name
    )
    assert budget / 3 < added < budget
