"""Programs that we did not write give the same bytes and status, and a report that holds."""

import random
import subprocess

import pytest
from driver import query, tautline, value


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    generator = random.Random(1)
    words = [generator.randbytes(generator.randint(1, 5)).hex() for _ in range(5000)]
    path = tmp_path_factory.mktemp("input") / "text"
    path.write_text("".join(" ".join(generator.choices(words, k=4)) + "\n" for _ in range(400_000)))
    return path


def check_run(result, least_threads):
    (run,) = query(result, "SELECT * FROM run")
    assert run["complete"] and run["lost_events"] == 0
    assert value(result, "SELECT count(*) FROM threads") >= least_threads
    assert value(result, "SELECT sum(end_ns - start_ns) FROM critical_path") == run["wall_ns"]
    assert value(result, "SELECT count(waker_id) FROM waits") > 0
    headline = tautline("report", result).stdout.splitlines()[0]
    assert "%" in headline and "too little" not in headline


@pytest.mark.parametrize(
    "command, threads",
    [("pigz -p4 -kc", 6), ("zstd -T2 -c", 3), ("xz -T2 -0 -c", 3), ("sort --parallel=2", 2)],
)
def test_the_same_bytes(tmp_path, text, command, threads):
    words = [*command.split(), text]
    native = subprocess.run(words, capture_output=True, check=True).stdout
    assert tautline("record", "-o", tmp_path / "r", "--", *words, text=False).stdout == native
    check_run(tmp_path / "r", threads)


def test_sysbench(tmp_path):
    command = "sysbench threads --threads=4 --events=400 run".split()
    output = tautline("record", "-o", tmp_path / "r", "--", *command).stdout
    assert "total number of events: 400" in " ".join(output.split())
    check_run(tmp_path / "r", 5)
