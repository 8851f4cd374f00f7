"""Programs that never end are judged by their spans, and can be steered from outside."""

import os
import signal
import subprocess

import pytest
from driver import (
    MS,
    ROOT,
    TAUTLINE,
    build,
    line_of,
    query,
    record,
    report,
    tautline,
    value,
    wait_until,
)
from pytest import approx

SERVER = "server.c"


def serve(tmp_path, seconds, *arguments):
    return record(
        tmp_path,
        build(SERVER),
        "requests",
        *arguments,
        options=["--duration", seconds],
        check=False,
    )


@pytest.mark.parametrize("seconds", ["0.91", "1.5"])
def test_a_lock_that_is_seldom_held_for_long_comes_first(tmp_path, seconds):
    result = serve(tmp_path, seconds)
    first = query(
        result, "SELECT * FROM findings JOIN objects o ON o.id = object_id ORDER BY position"
    )[0]
    assert (first["name"], first["line"]) == ("cache_lock", line_of(SERVER, "TIMER RELEASES"))
    assert "judged by what delays" in tautline("report", result).stdout.splitlines()[0]
    requests = report(result, "--by", "spans")[0]
    assert requests["name"] == "work_came" and requests["rate"] == approx(240, rel=0.2)
    assert requests["median_ns"] < 2 * MS and requests["p99_ns"] > 15 * MS
    (prediction,) = report(result, "--remove", "cache_lock", command="whatif")
    assert 1 * MS < prediction["predicted_p99_ns"] < 6 * MS


def test_one_hitch_among_a_thousand_frames(tmp_path):
    result = record(tmp_path, build(SERVER), "frames")
    assert value(result, "SELECT count(*) FROM spans") == 999
    assert report(result, "--by", "spans")[0]["longest_ns"] == approx(50 * MS, rel=0.1)
    assert value(result, "SELECT line FROM findings WHERE position = 1") == line_of(SERVER, "HITCH")


def test_another_boundary(tmp_path):
    result = serve(tmp_path, "0.7")
    boundary = f"server.c:{line_of(SERVER, 'REQUEST WAITS')}"
    assert [row["name"] for row in report(result, "--by", "spans", "--boundary", boundary)] == [
        "cache_lock"
    ]


def test_control_from_another_shell(tmp_path):
    command = [TAUTLINE, "record", "-o", "r", "--start-paused", build(SERVER), "requests"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as recorder:
        try:
            listed = wait_until(lambda: tautline("control", "list").stdout, "the recording")
            assert listed.split()[0] == str(recorder.pid)
            tautline("control", "resume")

            def snapshot_with_requests():
                tautline("control", "snapshot", cwd=tmp_path)
                newest = max(tmp_path.glob("snapshot*"), key=os.path.getmtime)
                return value(newest, "SELECT count(*) FROM spans") > 20

            wait_until(snapshot_with_requests, "requests")
        except BaseException:
            recorder.terminate()
            raise
        tautline("control", "finish", str(recorder.pid))
        assert recorder.wait(30) == 0
    target = value(tmp_path / "r", "SELECT pid FROM processes")
    assert target > 1 and b"requests" in open(f"/proc/{target}/cmdline", "rb").read()
    os.kill(target, signal.SIGKILL)
    assert value(tmp_path / "r", "SELECT count(*) FROM spans") > 20
    assert "nothing" in tautline("control", "pause", check=False).stderr


def test_a_gtk_programs_frames(tmp_path):
    source = "window/frames.c"
    program = build(
        source, *subprocess.check_output("pkgconf --cflags --libs gtk4".split(), text=True).split()
    )
    desktop = ["/usr/bin/python3", ROOT / "tests/gui/desktop.py"]
    subprocess.run(
        [*desktop, TAUTLINE, "record", "-o", tmp_path / "r", program], check=True, timeout=60
    )
    frames = report(tmp_path / "r", "--by", "spans")[0]
    assert (
        100 < frames["count"] < 400
        and frames["median_ns"] < 10 * MS < 60 * MS < frames["longest_ns"]
    )
    assert {"line": line_of(source, "HITCH")} in query(tmp_path / "r", "SELECT line FROM findings")
