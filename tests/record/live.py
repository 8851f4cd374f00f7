"""Runs `tautline record` in the background, for tests that act while it records."""

import contextlib
import fcntl
import os
import pty
import select
import signal
import subprocess
import termios
import time
from pathlib import Path

from driver import TAUTLINE, query, value

DEADLINE = 30


def read_until(stream, text):
    """Reads up to and including text, and no further."""
    seen = b""
    deadline = time.monotonic() + DEADLINE
    while text.encode() not in seen:
        ready, _, _ = select.select([stream], [], [], max(0, deadline - time.monotonic()))
        byte = os.read(stream.fileno(), 1) if ready else b""
        assert byte, f"no {text!r} in {seen!r}"
        seen += byte
    return seen.decode()


def default_signals():
    """A test runner in the background has SIGINT ignored, and would pass that on."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


@contextlib.contextmanager
def recorder(*args, **options):
    """The command in a session of its own, of which nothing is left afterwards."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    options = {**pipes, "preexec_fn": default_signals, **options}
    command = [TAUTLINE, "record", *args]
    with subprocess.Popen(command, bufsize=0, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


@contextlib.contextmanager
def recorder_on_terminal(*args, **options):
    """The same in the foreground of a terminal, which is also given."""

    def take_terminal():
        default_signals()
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)

    ours, theirs = pty.openpty()
    streams = {"stdin": theirs, "stderr": theirs, "preexec_fn": take_terminal}
    with open(ours, "r+b", buffering=0) as terminal, open(theirs, "rb"):
        with recorder(*args, **streams, **options) as process:
            yield process, terminal


def echo_line(process):
    """Has the echo subject wait once."""
    process.stdin.write(b"line\n")
    read_until(process.stdout, "line\n")


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def lock_waits(result, name="echo_lock"):
    sql = f"select count(*) from waits join objects o on o.id = object_id where o.name = '{name}'"
    return value(result, sql)


def diagnostics(result):
    return "\n".join(row["text"] for row in query(result, "select text from diagnostics"))


def ending(result):
    """The exit status, and whether the run is complete."""
    (row,) = query(result, "select exit_status, complete from run")
    return row["exit_status"], bool(row["complete"])
