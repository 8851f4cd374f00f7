"""Waits that pass no pthread call: futexes, blocking calls, and those that only /proc shows."""

import os
import re
import subprocess

import pytest
from driver import MS, SUBJECTS, build, line_of, query, record, report, value
from pytest import approx

CXX, RUST, CALLS = "futexes/standard.cc", "futexes/standard.rs", "calls.c"
LONG_WAIT = """SELECT o.name, o.type, w.line, w.waker_id, w.waker_file, w.sampled,
        w.end_ns - w.start_ns AS length
    FROM waits w JOIN objects o ON o.id = w.object_id
    WHERE w.thread_id = 1 AND w.end_ns - w.start_ns > 50e6"""


def cases(source):
    return re.findall(r"(?<!define) CASE\((\w+),", (SUBJECTS / source).read_text())


def check(result, source, case, kind, has_waker=True):
    (wait,) = query(result, LONG_WAIT)
    assert kind in wait["type"] and not wait["sampled"]
    assert wait["line"] == line_of(source, f" CASE({case},")
    assert wait["length"] == approx(100 * MS, rel=0.1)
    if has_waker:
        assert wait["waker_id"] == 2 and wait["waker_file"].endswith(source)
    return wait


@pytest.mark.parametrize("case", cases(CXX))
def test_cxx(tmp_path, case):
    libraries = "pkgconf --cflags --libs glib-2.0 absl_synchronization tbb".split()
    flags = subprocess.check_output(libraries, text=True).split()
    result = record(tmp_path, build(CXX, "-std=c++20", *flags), case)
    check(result, CXX, case, case.split("_")[0])


@pytest.fixture(scope="module")
def rust_program(tmp_path_factory):
    program = tmp_path_factory.mktemp("rust") / "standard"
    subprocess.run(["/usr/bin/rustc", "-g", "-O", SUBJECTS / RUST, "-o", program], check=True)
    return program


@pytest.mark.parametrize("case", cases(RUST))
def test_rust(tmp_path, rust_program, case):
    check(record(tmp_path, rust_program, case), RUST, case, case)


@pytest.mark.parametrize("case", cases(CALLS))
def test_blocking_calls(tmp_path, case):
    result = record(tmp_path, build(CALLS), case, cwd=tmp_path)
    wait = check(result, CALLS, case, case.split("_")[-1], case not in ("file", "queue", "signal"))
    assert case != "file" or wait["name"] == str(tmp_path / "my lock")
    assert value(result, "SELECT count(*) FROM waits") < 10
    assert b"private" not in result.read_bytes()


@pytest.mark.parametrize("call", ["fcntl", "ioctl"])
def test_short_waits_are_seen_once_a_descriptor_blocks(tmp_path, call):
    result = record(tmp_path, build("modes.c"), call)
    assert value(result, "SELECT count(*) FROM waits WHERE thread_id = 1 AND waker_id = 2") >= 20


def test_the_path_follows_a_pipeline(tmp_path):
    result = record(tmp_path, "sh", "-c", "(sleep 0.3; echo late) | cat | sed s/late/early/")
    on_sleep = """SELECT total(c.end_ns - c.start_ns) FROM critical_path c
        JOIN threads t ON t.id = thread_id JOIN processes p ON p.id = process_id
        WHERE program LIKE '%/sleep'"""
    assert value(result, on_sleep) > 280 * MS


def test_a_call_that_never_returns_is_an_unfinished_wait(tmp_path):
    reader, writer = os.pipe()
    result = record(tmp_path, "cat", options=["--duration", "0.3"], stdin=reader, check=False)
    os.close(reader), os.close(writer)
    unfinished = "SELECT end_ns - start_ns FROM waits WHERE outcome = 'unfinished'"
    assert value(result, unfinished) > 250 * MS


def test_pythons_lock_is_named(tmp_path):
    script = """import threading
threads = [threading.Thread(target=lambda: [x for x in range(3_000_000)]) for _ in range(2)]
[thread.start() for thread in threads]"""
    result = record(tmp_path, "/usr/bin/python3", "-c", script)
    assert value(result, "SELECT sum(wait_ns) FROM objects WHERE name = 'Python GIL'") > 20 * MS


def test_go_is_sampled(tmp_path):
    subprocess.run(
        ["go", "build", "-o", tmp_path / "sleeper", SUBJECTS / "futexes/sleeper.go"], check=True
    )
    result = record(tmp_path, tmp_path / "sleeper")
    assert value(result, "SELECT count(*) FROM threads") >= 3
    idle = "SELECT total(end_ns - start_ns) FROM concurrency WHERE concurrency = 0"
    assert value(result, idle) == approx(200 * MS, rel=0.25)
    assert query(result, "SELECT DISTINCT sampled FROM waits") == [{"sampled": 1}]


def test_preemption_is_ready_time(tmp_path):
    busy = "i=0; while [ $i -lt 150000 ]; do i=$((i + 1)); done"
    result = record(tmp_path, "taskset", "-c", "0", "sh", "-c", f"({busy}) & ({busy}) & wait")
    rows = report(result, "--by", "thread", "--all-threads")
    running, ready = (sum(row[name] for row in rows) for name in ("running_ns", "ready_ns"))
    assert running == approx(value(result, "SELECT sum(cpu_ns) FROM threads"), rel=0.2)
    assert ready > running / 2
