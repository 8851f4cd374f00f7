"""Children are followed however they are started, and the path crosses between processes."""

import pytest
from driver import MS, build, line_of, query, record, tautline, value

FAMILY = "family.c"


@pytest.mark.parametrize("how", ["fork", "vfork", "cleared", "posix_spawn", "system"])
def test_a_shared_lock_and_a_childs_end_carry_the_path(tmp_path, how):
    result = record(tmp_path, build(FAMILY), how, cwd=tmp_path)
    (wait,) = query(
        result,
        """SELECT w.line, w.waker_line, w.waker_id, t.pid, o.impact_ns FROM waits w
           JOIN objects o ON o.id = w.object_id JOIN threads t ON t.id = w.waker_id
           WHERE o.type = 'mutex'""",
    )
    assert wait["line"] == line_of(FAMILY, "PARENT WAITS")
    assert wait["waker_line"] == line_of(FAMILY, "CHILD RELEASES")
    assert wait["pid"] != value(result, "SELECT pid FROM threads WHERE id = 1")
    on_path = (
        f"SELECT sum(end_ns - start_ns) FROM critical_path WHERE thread_id = {wait['waker_id']}"
    )
    assert value(result, on_path) > (90 if how == "system" else 145) * MS


def test_a_daemon_that_outlives_its_parent_is_recorded_to_its_end(tmp_path):
    result = record(tmp_path, "sh", "-c", f"setsid '{build('decoy.c')}' &")
    assert value(result, "SELECT waits FROM objects WHERE name = 'ledger_lock'") > 20


def test_the_users_own_preload_still_works(tmp_path):
    library = "/usr/lib/x86_64-linux-gnu/libjemalloc.so.2"
    options = "-o", tmp_path / "r", "--env", f"LD_PRELOAD={library}"
    assert "libjemalloc" in tautline("record", *options, "cat", "/proc/self/maps").stdout


def test_many_short_processes_are_all_there(tmp_path):
    loop = "i=0; while [ $i -lt 5000 ]; do /bin/true; i=$((i + 1)); done"
    result = record(tmp_path, "sh", "-c", loop, timeout=200)
    assert value(result, "SELECT count(*) FROM processes WHERE program LIKE '%/true'") == 5000
    assert query(result, "SELECT complete, lost_events FROM run") == [
        {"complete": 1, "lost_events": 0}
    ]


def test_a_cleared_environment_stays_as_it_was_set(tmp_path):
    wanted = ["A=1", "LD_PRELOAD=libm.so.6"]
    command = ["env", "-i", "/usr/bin/env", *wanted, "/usr/bin/env"]
    assert tautline("record", "-o", tmp_path / "r", *command).stdout.split() == wanted
    assert value(tmp_path / "r", "SELECT count(*) FROM modules WHERE path LIKE '%/libm.so%'") == 1
