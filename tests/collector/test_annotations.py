"""Annotations made through ITT. TAUTLINE_ITTAPI names a prefix with Intel's own client to use."""

import os

import pytest
from driver import MS, build, line_of, query, record, report, value
from pytest import approx

GAME, TASKS = "annotations/game.c", "annotations/tasks.cc"


@pytest.fixture
def game(tmp_path):
    prefix = os.environ.get("TAUTLINE_ITTAPI")
    real = ["-DREAL_ITTNOTIFY", f"-I{prefix}/include", f"-L{prefix}/lib", "-littnotify"]
    return record(tmp_path, build(GAME, *real if prefix else []))


def test_a_programs_own_lock(game):
    sql = """SELECT t.name AS thread, w.line, w.waker_line, w.end_ns - w.start_ns AS length
        FROM waits w JOIN objects o ON o.id = object_id JOIN threads t ON t.id = thread_id
        WHERE o.name = 'city gate' AND outcome = 'signalled'"""
    assert query(game, sql) == [
        {
            "thread": "the waiter",
            "line": line_of(GAME, "WAIT LINE"),
            "waker_line": line_of(GAME, "SIGNAL LINE"),
            "length": approx(100 * MS, rel=0.1),
        }
    ]


def test_frames_tasks_events_and_a_pause(game):
    spans = query(game, "SELECT name, count(*) AS n FROM spans GROUP BY name")
    assert {row["name"]: row["n"] for row in spans} == {"game": 10, "physics": 10, "loading": 1}
    unknown = "SELECT sum(end_ns - start_ns) FROM critical_path WHERE state IS NULL"
    assert value(game, unknown) == approx(50 * MS, rel=0.2)


def test_a_task_filters_the_profile(game):
    rows = report(game, "--by", "source", "--all-threads", "--filter", "object=physics")
    assert rows[0]["function"] == "nap" and rows[0]["waits"] == 10
    lengths = "SELECT sum(end_ns - start_ns) FROM spans WHERE name = 'physics'"
    assert sum(row["time_ns"] for row in rows) == value(game, lengths)


def test_onetbb(tmp_path):
    result = record(tmp_path, build(TASKS, "-ltbb"))
    longest = "SELECT * FROM waits WHERE thread_id = 1 AND object_id ORDER BY start_ns - end_ns"
    wait = query(result, longest)[0]
    assert (wait["line"], wait["waker_id"]) == (line_of(TASKS, "WAIT LINE"), 2)
    assert wait["end_ns"] - wait["start_ns"] == approx(100 * MS, rel=0.1)
    assert not query(result, "SELECT 1 FROM findings WHERE object_id")
