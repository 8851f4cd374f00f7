"""A flight recording keeps its last part, with what explains it, in room that does not grow."""

import os
import subprocess
import time

import pytest
from driver import MS, TAUTLINE, build, line_of, query, record, report, tautline, value
from pytest import approx

SERVER = "churning.c"
SECONDS = float(os.environ.get("TAUTLINE_FLIGHT_SECONDS", 3))


def check_window(result):
    (old,) = query(result, "SELECT * FROM threads WHERE name = 'old hand'")
    assert (old["entry_function"], old["created_line"]) == (
        "worker",
        line_of(SERVER, "CREATE LINE"),
    )
    made = "SELECT created_line FROM objects WHERE name = 'requests'"
    assert value(result, made) == line_of(SERVER, "INIT LINE")
    (wait,) = query(result, f"SELECT * FROM waits WHERE line = {line_of(SERVER, 'OLD WAIT')}")
    assert wait["start_ns"] < MS and wait["outcome"] == "unfinished"
    assert value(result, "SELECT count(*) FROM threads WHERE end_ns < 10000") < 5
    assert value(result, "SELECT lost_events FROM run") == 0
    assert "last part" in tautline("report", result).stdout


@pytest.mark.parametrize("limit", [["--keep-last", "0.4"], ["--keep-size", "300K"]], ids=" ".join)
def test_the_room_stays_flat(tmp_path, private_home, limit):
    command = [TAUTLINE, "record", "-o", tmp_path / "r", *limit, "--duration", str(SECONDS)]
    sizes = []
    with subprocess.Popen([*command, build(SERVER)], stderr=subprocess.DEVNULL) as recorder:
        while recorder.poll() is None:
            for spool in private_home.glob("state/tautline/runs/*/spool"):
                sizes += [os.path.getsize(spool)] if spool.exists() else []
            time.sleep(0.02)
    half = len(sizes) // 2
    assert max(sizes[half:]) < 1.3 * max(sizes[:half])
    wall = value(tmp_path / "r", "SELECT wall_ns FROM run")
    assert wall == approx(400 * MS, rel=0.05) if "--keep-last" in limit else wall < 1000 * MS
    check_window(tmp_path / "r")


def test_a_slow_span_saves_a_snapshot(tmp_path):
    options = ["--keep-last", "0.8", "--snapshot-over", "70ms", "--duration", "2.8"]
    record(tmp_path, build(SERVER), options=options, check=False)
    (snapshot,) = tmp_path.glob("slow-span*.tautline")
    check_window(snapshot)
    assert max(kind["longest_ns"] for kind in report(snapshot, "--by", "spans")) > 80 * MS
    assert query(
        snapshot, "SELECT 1 FROM waits WHERE function = 'nap' AND end_ns - start_ns > 80e6"
    )


def test_a_threshold_needs_a_window():
    done = tautline("record", "--snapshot-over", "1", "true", check=False)
    assert done.returncode == 125 and "--keep-last" in done.stderr
