"""A run is never lost: killed recorders and targets, limits, and runs that nobody attends."""

import os
import random
import resource
import shlex
import shutil
import signal
import subprocess
import time

import pytest
from driver import build, query, tautline, value, wait_until
from live import diagnostics, echo_line, ending, is_alive, lock_waits, recorder

KILLS = int(os.environ.get("TAUTLINE_TEST_KILLS", 10))


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch, private_home):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(private_home))
    yield
    for folder in private_home.glob("state/tautline/runs/*"):
        tautline("recover", "--discard", folder, check=False)


def lost_runs():
    return [line.split("\t") for line in tautline("recover", "--list").stdout.splitlines()]


def wait_for_end():
    wait_until(lambda: all(run[2] == "ended" for run in lost_runs()), "the target to end")


def kill_recorder_between_two_waits(*options):
    with recorder(*options, build("record/echo.c")) as process:
        echo_line(process)
        assert lost_runs() == []
        process.kill()
        process.wait()
        echo_line(process)
        assert "still be recording" in tautline("recover").stderr
    wait_for_end()


def test_a_killed_recorders_run_is_offered_and_recovered(tmp_path):
    kill_recorder_between_two_waits("-o", "r", "--module", "libc")
    assert "tautline recover" in tautline("record", "true").stderr
    assert tautline("recover", cwd="/").stdout == f"{tmp_path}/r\n"
    assert lock_waits("r") == 2 and ending("r") == (None, False)
    assert value("r", "select of_interest from modules where path like '%/libc.so%'")
    assert "recovered" in diagnostics("r") and lost_runs() == []


def test_a_lost_run_can_be_discarded():
    kill_recorder_between_two_waits()
    tautline("recover", "--discard")
    assert lost_runs() == [] and os.listdir() == []


def test_only_a_runs_folder_is_ever_discarded(tmp_path):
    (tmp_path / "mine").mkdir(mode=0o700)
    (tmp_path / "mine/lock").touch()
    assert tautline("recover", "--discard", "mine", check=False).returncode == 1
    assert os.listdir("mine") == ["lock"]


def test_a_result_that_cannot_be_written_leaves_the_run():
    os.mkdir("gone")
    with recorder("-o", "gone/r", build("record/echo.c")) as process:
        echo_line(process)
        shutil.rmtree("gone")
        _, errors = process.communicate(timeout=30)
    assert process.returncode == 125 and b"tautline recover" in errors
    assert tautline("recover", check=False).returncode == 1
    tautline("recover", "-o", "r")
    assert lock_waits("r") == 1 and ending("r") == (0, True)


def assert_cut_short(result):
    assert value(result, "select count(*) from waits") > 0
    assert value(result, "select complete from run") == 0
    assert query(result, "select * from diagnostics where severity != 'info'")


def test_the_size_limit_stops_the_recording_and_not_the_target():
    done = tautline("record", "-o", "r", "--size-limit", "300K", build("record/rally.c"), "30000")
    assert done.stdout.endswith("done\n")
    assert_cut_short("r")


def test_a_spool_that_can_grow_no_more_keeps_what_there_is():
    with recorder("-o", "r", build("record/rally.c")) as process:
        process.stdout.readline()
        (spool,) = wait_until(lambda: spools(100_000), "some events")
        limit = os.path.getsize(spool) + 500_000
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
        size = -1
        while size != (size := os.path.getsize(spool)):
            time.sleep(0.3)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        output, _ = process.communicate(timeout=30)
    assert (process.returncode, output) == (0, b"done\n")
    assert_cut_short("r")


def spools(least):
    runs = os.path.join(os.environ["XDG_STATE_HOME"], "tautline", "runs")
    paths = [os.path.join(runs, name, "spool") for name in os.listdir(runs)]
    return [path for path in paths if os.path.getsize(path) >= least]


def run_unattended(options, *command, **run_options):
    printed = tautline("record", "--print-variables", "-o", "r", *options, "--", command[0])
    variables = dict(word.split("=", 1) for word in shlex.split(printed.stdout))
    subprocess.run(command, env=variables, check=True, timeout=60, **run_options)
    tautline(*shlex.split(printed.stderr.partition("run: tautline")[2]))
    assert lost_runs() == []


def test_a_program_started_elsewhere_is_recorded_through_variables():
    run_unattended([], build("record/echo.c"), input=b"\n\n")
    assert lock_waits("r") == 2 and "did not launch" in diagnostics("r")


def test_an_unattended_run_keeps_within_its_limit():
    run_unattended(["--size-limit", "4M"], build("record/rally.c"), "80000")
    assert_cut_short("r")
    assert value("r", "select lost_events from run") > 0


def kill_at_a_random_moment(chance, result):
    with recorder("-o", result, build("record/rally.c")) as process:
        target = int(process.stdout.readline())
        time.sleep(chance.uniform(0, 0.06))
        victim = chance.choice(["target", "recorder", "importer"])
        if victim == "target":
            assert target > 1
            os.kill(target, signal.SIGKILL)
            assert process.wait(30) == 137
            return
        if victim == "recorder":
            process.kill()
        process.stdin.close()
        assert process.stdout.readline() == b"done\n"
        time.sleep(chance.uniform(0, 0.03))
        process.kill()
    wait_until(lambda: not is_alive(target), "the target to end")
    wait_for_end()
    tautline("recover")


def test_every_run_is_readable_after_a_kill_at_a_random_moment():
    chance = random.Random(6)
    for number in range(KILLS):
        result = f"{number}.tautline"
        kill_at_a_random_moment(chance, result)
        assert value(result, "select count(*) from threads") >= 1
        path = value(result, "select sum(end_ns - start_ns) from critical_path")
        assert path == value(result, "select wall_ns from run")
        assert lost_runs() == []
    assert [name for name in os.listdir() if not name.endswith(".tautline")] == []
