"""Ending and pausing a run: signals, the terminal, durations and daemons."""

import os
import signal

import pytest
from driver import MS, build, tautline, value, wait_until
from live import (
    diagnostics,
    echo_line,
    ending,
    is_alive,
    lock_waits,
    read_until,
    recorder,
    recorder_on_terminal,
)


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_target_and_keeps_the_run(send, number):
    with recorder("-o", "r", build("record/echo.c")) as process:
        echo_line(process)
        send(process.pid, number)
        assert process.wait(30) == 128 + number
    assert lock_waits("r") == 1 and ending("r") == (128 + number, False)


def test_ctrl_c_reaches_the_target_once_then_ends_it_then_kills_it():
    with recorder_on_terminal("-o", "r", build("record/stubborn.c")) as (process, terminal):
        read_until(process.stdout, "\n")
        terminal.write(b"\x03")
        read_until(terminal, "again")
        terminal.write(b"\x03")
        # If both are pending at once, the handlers nest and the second interrupt shows last.
        seen = read_until(process.stdout, "T\n").split()
        if len(seen) == 2:
            seen += read_until(process.stdout, "I\n").split()
        assert sorted(seen) == ["I", "I", "T"]
        terminal.write(b"\x03")
        assert process.wait(30) == 137
    assert ending("r") == (137, False)


def test_a_hang_up_under_nohup_changes_nothing():
    def nohup():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    with recorder("-o", "r", build("record/echo.c"), preexec_fn=nohup) as process:
        echo_line(process)
        os.killpg(process.pid, signal.SIGHUP)
        process.communicate(b"\n", timeout=30)
    assert lock_waits("r") == 2 and ending("r") == (0, True)


def test_the_duration_ends_the_whole_tree():
    script = "setsid sleep 60 & echo $!; sleep 60; true"
    done = tautline("record", "-o", "r", "--duration", "0.5", "sh", "-c", script, check=False)
    assert done.returncode == 143 and not is_alive(int(done.stdout))
    assert value("r", "select wall_ns from run") >= 500 * MS
    assert "duration" in diagnostics("r") and ending("r") == (143, False)


def test_a_daemon_is_followed_to_its_end():
    script = '(while kill -0 $$ 2> /dev/null; do :; done; echo | "$0") & exit 4'
    done = tautline("record", "-o", "r", "sh", "-c", script, build("record/echo.c"), check=False)
    assert done.returncode == 4
    assert lock_waits("r") == 1 and ending("r") == (4, True)


def test_a_daemon_that_stays_is_named_and_ctrl_c_ends_it():
    with recorder("-o", "r", "sh", "-c", "setsid sleep 60 & echo $!") as process:
        daemon = int(process.stdout.readline())
        assert f"sleep ({daemon})" in read_until(process.stderr, "Ctrl+C")
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
    assert not is_alive(daemon) and ending("r") == (0, False)


def test_only_what_happens_between_resume_and_pause_is_recorded():
    with recorder("-o", "r", "--start-paused", build("record/echo.c")) as process:
        read_until(process.stderr, f"kill -USR2 {process.pid}")
        echo_line(process)
        process.send_signal(signal.SIGUSR2)
        read_until(process.stderr, "Recording now")
        echo_line(process)
        echo_line(process)
        process.send_signal(signal.SIGUSR1)
        read_until(process.stderr, "paused")
        echo_line(process)
        process.communicate(timeout=30)
    assert lock_waits("r") == 2 and "paused" in diagnostics("r")


def test_a_delay_leaves_out_the_beginning():
    with recorder("-o", "r", "--delay", "300ms", build("record/rally.c")) as process:
        read_until(process.stderr, "Recording now")
        pid = int(process.stdout.readline())

        def switches():
            with open(f"/proc/{pid}/schedstat") as status:
                return int(status.read().split()[2])

        before = switches()
        wait_until(lambda: switches() > before + 100, "more rounds")
        process.communicate(timeout=30)
    assert value("r", "select min(end_ns) from waits") >= 300 * MS
