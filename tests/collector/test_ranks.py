"""Waits between MPI ranks and coarray images, in one recording and in merged ones."""

import subprocess

import pytest
from driver import MPI_SETTINGS, MS, TAUTLINE, build, line_of, query, record, tautline, value
from pytest import approx

IMAGES, EXCHANGE = "ranks/images.f90", "ranks/exchange.c"
LONG_WAITS = """SELECT o.type, w.line, k.rank AS waker, w.end_ns - w.start_ns AS length
    FROM waits w JOIN objects o ON o.id = w.object_id JOIN threads t ON t.id = w.thread_id
    LEFT JOIN threads k ON k.id = w.waker_id
    WHERE t.rank = 0 AND t.pid = t.tid AND w.end_ns - w.start_ns > 50e6
        AND o.type NOT LIKE 'runtime%' ORDER BY w.start_ns"""
EXCHANGES = [
    ("collective", "ALLREDUCE"),
    ("message", "RECEIVE"),
    ("message", "WAIT LINE"),
    ("collective", "BROADCAST"),
]


@pytest.fixture(autouse=True)
def on_this_machine_only(monkeypatch):
    for name, setting in MPI_SETTINGS.items():
        monkeypatch.setenv(name, setting)


def planted(source, kinds, waker):
    length = approx(100 * MS, rel=0.15)
    return [
        {"type": kind, "line": line_of(source, marker), "waker": waker, "length": length}
        for kind, marker in kinds
    ]


def test_coarrays(tmp_path):
    result = record(tmp_path, "cafrun", "-n", "2", build(IMAGES, compiler="caf"))
    kinds = [("sync all", "SYNC ALL"), ("sync images", "SYNC IMAGES"), ("collective", "CO SUM")]
    kinds += [("coarray event", "EVENT WAIT"), ("coarray lock", "! LOCK")]
    assert query(result, LONG_WAITS) == planted(IMAGES, kinds, 1)
    functions = {row["function"] for row in query(result, "SELECT function FROM waits")}
    assert "phases::meet" in functions and "main" not in functions
    assert value(result, "SELECT count(*) FROM processes WHERE NOT launcher") == 2
    on_the_path = """SELECT t.rank FROM waits w, objects o, critical_path p, threads t
        WHERE o.id = w.object_id AND o.type = 'sync all' AND w.end_ns - w.start_ns > 50e6
        AND (w.start_ns + w.end_ns) / 2 BETWEEN p.start_ns AND p.end_ns AND t.id = p.thread_id"""
    assert value(result, on_the_path) == 1
    late = query(result, "SELECT line FROM findings WHERE kind = 'late rank'")
    assert {"line": line_of(IMAGES, "SYNC ALL")} in late


def test_hello_shows_its_own_source(tmp_path):
    result = record(tmp_path, "cafrun", "-n", "2", build("ranks/hello.f90", compiler="caf"))
    entries = "SELECT entry_function FROM threads WHERE rank IS NOT NULL AND pid = tid"
    assert query(result, entries) == 2 * [{"entry_function": "hello"}]
    assert query(result, "SELECT 1 FROM sources WHERE path LIKE '%/hello.f90'")
    names = {row["name"] for row in query(result, "SELECT name FROM objects")}
    assert {"runtime start-up", "runtime finalisation"} <= names


def test_mpi(tmp_path):
    result = record(tmp_path, "mpirun", "-n", "3", build(EXCHANGE, compiler="mpicc"))
    assert query(result, LONG_WAITS) == planted(EXCHANGE, EXCHANGES, 2)


def test_one_result_a_rank_and_merging(tmp_path):
    """Each rank's result has its own time 0, and the last starts 300 ms after the others."""
    late = 'sleep 0.$((OMPI_COMM_WORLD_RANK / 2 * 3)); exec "$@"'
    each = [TAUTLINE, "record", "-o", "run.tautline", build(EXCHANGE, compiler="mpicc")]
    subprocess.run(["mpirun", "-n", "3", "sh", "-c", late, "sh", *each], cwd=tmp_path, check=True)
    ranks = sorted(tmp_path.glob("*.tautline"))
    assert [path.name for path in ranks] == [f"run.rank{rank}.tautline" for rank in range(3)]

    tautline("merge", "-o", tmp_path / "all", *ranks)
    assert query(tmp_path / "all", LONG_WAITS) == planted(EXCHANGE, EXCHANGES, 2)
    assert not query(tmp_path / "all", "SELECT 1 FROM waits WHERE signal_ns > end_ns")
    starts = "SELECT max(start_ns) - min(start_ns) FROM processes"
    assert value(tmp_path / "all", starts) == approx(300 * MS, abs=100 * MS)

    assert "missing: 1" in tautline("merge", "-o", tmp_path / "two", ranks[0], ranks[2]).stderr
    assert (
        "twice" in tautline("merge", "-o", tmp_path / "x", ranks[0], ranks[0], check=False).stderr
    )
