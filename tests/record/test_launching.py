"""The command's contract: the target is started as without it, and each failure is one line."""

import os
import shutil
import signal
import subprocess

import pytest
from driver import BUILD, TAUTLINE, build, query, record, tautline, value
from live import diagnostics, echo_line, ending, lock_waits, recorder


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_streams_pass_untouched_and_the_result_is_named(tmp_path):
    data = bytes(range(256))
    done = tautline("record", "--", build("record/echo.c"), input=data, text=False)
    assert done.stdout == data
    assert b"echo.tautline" in done.stderr.splitlines()[-1]
    assert lock_waits("echo.tautline") == 1
    assert ending("echo.tautline") == (0, True)


@pytest.mark.parametrize(
    "script, status, complete",
    [
        ("exit 3", 3, True),
        ("kill -KILL $$", 137, False),
        ("ulimit -c 0; kill -SEGV $$", 139, False),
    ],
)
def test_the_status_is_the_targets(script, status, complete):
    assert tautline("record", "-o", "r", "sh", "-c", script, check=False).returncode == status
    assert ending("r") == (status, complete)


def odd_inheritance():
    for number in signal.SIGCHLD, signal.SIGHUP, signal.SIGINT:
        signal.signal(number, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1, signal.SIGALRM])
    os.dup2(0, 9)
    os.close(0)
    os.close(2)
    os.umask(0o027)


@pytest.mark.parametrize("prepare", [None, odd_inheritance])
def test_the_target_inherits_what_it_would_without_us(prepare):
    command = [os.path.relpath(build("record/inherited.c")), "--help", "--", "-o", ""]
    options = {"preexec_fn": prepare, "close_fds": False, "stdin": subprocess.DEVNULL}
    native = subprocess.run(command, capture_output=True, text=True, check=True, **options)
    assert tautline("record", "-o", "r", "--", *command, **options).stdout == native.stdout
    assert ending("r") == (0, True)


def test_the_environment_gains_our_variables_and_keeps_the_users_own(monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")
    plugin = build("record/plugin.c", "-shared", "-fPIC")
    output = tautline("record", "--env", f"LD_PRELOAD={plugin}", "env", "-0").stdout
    seen = dict(line.split("=", 1) for line in output.split("\0") if line)
    assert seen.pop("LD_PRELOAD").endswith(f"libtautline-collector.so:{plugin}")
    assert seen.pop("ASAN_OPTIONS") == "verify_asan_link_order=0:detect_leaks=0"
    assert seen.pop("TAUTLINE_ARENA") and seen.pop("INTEL_ITTNOTIFY_GROUPS")
    assert seen.pop("INTEL_LIBITTNOTIFY64").endswith("libtautline-collector.so")
    monkeypatch.delenv("ASAN_OPTIONS")
    assert seen.items() >= os.environ.items() and set(seen) - set(os.environ) <= {
        "LINES",
        "COLUMNS",
    }


def test_a_result_holds_no_variables_value(tmp_path, monkeypatch):
    monkeypatch.setenv("INHERITED", "hunter2-a")
    result = record(tmp_path, "env", "C=hunter2-c", "true", options=["--env", "B=hunter2-b"])
    assert b"hunter2" not in result.read_bytes()
    assert value(result, "select command from run") == "env C=... true"


def test_earlier_results_are_never_replaced(tmp_path):
    runs = [subprocess.Popen([TAUTLINE, "record", "true"]) for _ in range(4)]
    assert [run.wait(60) for run in runs] == [0] * 4
    names = {"true.tautline", "true-2.tautline", "true-3.tautline", "true-4.tautline"}
    assert set(os.listdir()) == names


def test_a_name_taken_during_the_run_is_left_alone(tmp_path):
    done = tautline("record", "-o", "r.tautline", "sh", "-c", "echo mine > r.tautline")
    assert (tmp_path / "r.tautline").read_text() == "mine\n"
    assert "r-2.tautline" in done.stderr and ending("r-2.tautline") == (0, True)


@pytest.mark.parametrize(
    "args, status, cause",
    [
        (["no-such-program"], 127, "not found"),
        (["./absent"], 127, "does not exist"),
        (["./plain"], 126, "plain"),
        (["/"], 126, "folder"),
        (["./crlf"], 126, "line end"),
        (["--launcher", "./absent", "true"], 127, "absent"),
        (["-o", "plain", "touch", "ran"], 125, "exists"),
        (["-o", "absent/r", "touch", "ran"], 125, "absent/r"),
        (["--cwd", "absent", "true"], 125, "absent"),
        (["--env", "NAME", "true"], 125, "NAME=VALUE"),
        (["--stdin", "new\nline", "true"], 125, "Cannot read"),
        (["--stdin", "plain", "--stdout", "link", "true"], 125, "also the input"),
        (["--stdout", "crlf", "./crlf"], 125, "is the program"),
        (["-o", "r", "--stdout", "r", "true"], 125, "both"),
        (["--level", "high", "true"], 125, "modules, api and all"),
        (["--duration", "-1", "true"], 125, "seconds"),
        (["--duration", "1", "--delay", "2", "true"], 125, "delay"),
        (["--activity", "absent"], 125, "absent"),
        (["--save-activity", "plain", "true"], 125, "no activity"),
        (["--frobnicate", "true"], 125, "frobnicate"),
        ([], 125, "Name the program"),
    ],
)
def test_a_failure_is_one_line_and_changes_nothing(tmp_path, private_home, args, status, cause):
    (tmp_path / "plain").write_text("true\n")
    (tmp_path / "link").symlink_to("plain")
    (tmp_path / "crlf").write_bytes(b"#!/bin/sh\r\ntrue\r\n")
    (tmp_path / "crlf").chmod(0o755)
    done = tautline("record", *args, check=False)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (status, "") and cause in line
    assert sorted(os.listdir()) == ["crlf", "link", "plain"]
    assert (tmp_path / "plain").read_text() == "true\n"
    assert not list(private_home.glob("state/tautline/runs/*"))


def test_a_script_without_its_first_line_runs(tmp_path):
    (tmp_path / "bare").write_text("echo hello\n")
    (tmp_path / "bare").chmod(0o755)
    assert tautline("record", "./bare").stdout == "hello\n"


def test_a_readiness_warning_is_said_once_and_kept():
    done = tautline("record", "-o", "r", build("record/inherited.c", "-O0"))
    assert done.stderr.count("-O2") == 1 and diagnostics("r").count("-O2") == 1


def test_processors_are_those_of_the_affinity_mask(tmp_path):
    one = {min(os.sched_getaffinity(0))}
    result = record(tmp_path, "true", preexec_fn=lambda: os.sched_setaffinity(0, one))
    assert value(result, "select cpus from run") == 1


def test_scratch_is_private_and_removed(private_home):
    with recorder("sh", "-c", 'echo "$TAUTLINE_ARENA"; read line') as process:
        arena = process.stdout.readline().decode().strip()
        (run,) = private_home.glob("state/tautline/runs/*")
        paths = [arena, os.path.dirname(arena), run, *run.iterdir()]
        assert all(os.stat(path).st_mode & 0o077 == 0 for path in paths)
        process.communicate(b"\n", timeout=30)
    assert not any(os.path.exists(path) for path in paths)


def test_recording_needs_no_home(tmp_path):
    (tmp_path / "file").touch()
    environment = {"HOME": str(tmp_path / "file" / "home"), "TMPDIR": str(tmp_path)}
    result = record(tmp_path, build("record/echo.c"), input="\n", env=environment)
    assert lock_waits(result) == 1


def test_a_folder_with_a_space_and_a_colon_can_hold_tautline(tmp_path):
    for part in "src/cli/tautline", "src/collector/libtautline-collector.so":
        (tmp_path / "a b:c" / part).parent.mkdir(parents=True)
        shutil.copy(BUILD / part, tmp_path / "a b:c" / part)
    command = [tmp_path / "a b:c/src/cli/tautline", "record", "-o", "r", build("record/echo.c")]
    subprocess.run(command, input=b"\n", check=True, timeout=60)
    assert lock_waits("r") == 1


def test_children_are_followed_through_a_cleared_environment(tmp_path):
    result = record(tmp_path, "sh", "-c", 'echo | env -i "$0"', build("record/echo.c"))
    assert lock_waits(result) == 1
    assert len(query(result, "select distinct pid from threads")) == 3


def test_children_from_before_the_launch_are_not_waited_for():
    script = '"$0" record -o r echo hello > >(cat)'
    done = subprocess.run(["bash", "-c", script, TAUTLINE], capture_output=True, timeout=30)
    assert (done.returncode, done.stdout) == (0, b"hello\n")


def test_an_address_sanitizer_build_runs():
    with recorder("-o", "r", build("record/echo.c", "-fsanitize=address")) as process:
        echo_line(process)
        process.communicate(timeout=30)
    assert process.returncode == 0 and lock_waits("r") == 1
