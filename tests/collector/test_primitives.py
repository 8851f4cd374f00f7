"""Each waiting call of POSIX and C11 gives a wait with its object, its line and its waker."""

import re

import pytest
from driver import MS, SUBJECTS, build, line_of, query, record

SOURCE = "primitives.c"
CALLS = re.findall(r"^  CALL\((\w+), &?(\w+)", (SUBJECTS / SOURCE).read_text(), re.MULTILINE)


@pytest.mark.parametrize("call, variable", CALLS)
def test_a_planted_wait(tmp_path, call, variable):
    result = record(tmp_path, build(SOURCE, "-O0"), call)
    (wait,) = query(
        result,
        """SELECT o.name, o.type, w.line, w.state, w.end_ns - w.start_ns AS length, o.impact_ns,
               t.name AS waker, w.waker_function
           FROM waits w JOIN objects o ON o.id = w.object_id LEFT JOIN threads t ON t.id = waker_id
           WHERE w.thread_id = 1 AND w.end_ns - w.start_ns > 20e6""",
    )
    assert wait["line"] == line_of(SOURCE, f"CALL({call},")
    assert (wait["waker"], wait["waker_function"]) == ("the waker", "waker")
    assert 80 * MS < wait["length"] < 400 * MS
    assert wait["state"] == ("spinning" if "spin" in call else "blocked")
    if variable == "thread":
        assert (wait["type"], wait["impact_ns"]) == ("thread", 0)
    else:
        assert wait["name"] == variable and wait["impact_ns"] > 75 * MS
