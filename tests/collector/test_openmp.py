"""Planted OpenMP losses are found on their directives, with each compiler and way of waiting."""

import os
import subprocess
from pathlib import Path

import pytest
from driver import MS, build, line_of, query, record, tautline, value
from pytest import approx

PLANTED = {"gcc": "openmp/planted.c", "clang": "openmp/planted.c", "gfortran": "openmp/planted.f90"}
CONSTRUCTS = "openmp/constructs.c"


def plugin(compiler):
    return build(PLANTED[compiler], "-fopenmp", "-shared", "-fPIC", compiler=compiler)


def ms(expected):
    return approx(expected * MS, rel=0.1, abs=6 * MS)


def check_planted(result, source):
    regions = {row["line"]: row for row in query(result, "SELECT * FROM regions")}
    planted = {
        "IMBALANCE": {"parallel_ns": 200, "imbalance_ns": 100},
        "MEETING": {"parallel_ns": 140, "barriers_ns": 100},
        "EXCLUSIVE": {"synchronized_ns": 300, "locks_ns": 150, "imbalance_ns": 150},
        "LOCKED": {"synchronized_ns": 200, "locks_ns": 100, "imbalance_ns": 100},
    }
    assert sorted(regions) == [line_of(source, marker) for marker in planted]
    for marker, times in planted.items():
        region = regions[line_of(source, marker)]
        assert (region["calls"], region["threads"]) == (1, 2)
        names = "parallel_ns synchronized_ns locks_ns barriers_ns imbalance_ns".split()
        assert {name: region[name] for name in names} == {n: ms(times.get(n, 0)) for n in names}
        total = sum(region[name] for name in names) + region["overhead_ns"]
        assert total == 2 * region["elapsed_ns"]
    assert value(result, "SELECT elapsed_ns FROM serial_stretches WHERE after_id = 1") == ms(100)

    top = query(result, "SELECT name, impact_ns FROM objects ORDER BY impact_ns DESC LIMIT 1")
    assert top == [{"name": "omp critical(books)", "impact_ns": ms(150)}]
    long_waits = """SELECT o.type, w.line, w.waker_id
        FROM waits w JOIN objects o ON o.id = object_id
        WHERE w.end_ns - w.start_ns > 50e6 AND o.type NOT IN ('omp region', 'idle omp pool')"""
    found = sorted(query(result, long_waits), key=lambda wait: wait["line"])
    assert [wait["type"] for wait in found] == ["omp barrier", "omp critical", "omp lock"]
    assert all(wait["waker_id"] for wait in found)
    for wait, marker in zip(found, ["BARRIER", "CRITICAL", "SET LOCK"]):
        # GCC gives the calls that it generates the line of a statement next to them.
        assert wait["line"] == approx(line_of(source, marker), abs=1)


@pytest.mark.parametrize("compiler", PLANTED)
@pytest.mark.parametrize("form", ["program", "plug-in"])
@pytest.mark.parametrize("policy", ["active", "passive"])
def test_planted(tmp_path, compiler, form, policy):
    if form == "program":
        command = [build(PLANTED[compiler], "-fopenmp", compiler=compiler)]
    else:
        command = [
            "/usr/bin/python3",
            "-c",
            f"import ctypes; ctypes.CDLL('{plugin(compiler)}').run_all()",
        ]
    result = record(tmp_path, *command, options=["--env", f"OMP_WAIT_POLICY={policy}"])
    check_planted(result, PLANTED[compiler])


def test_plugins_with_three_runtimes_that_are_unloaded(tmp_path):
    libgomp = subprocess.check_output(["gcc", "-print-file-name=libgomp.so.1"], text=True).strip()
    for name, source in ("libgomq.so.1", Path(libgomp)), ("renamed.so", plugin("gcc")):
        (tmp_path / name).write_bytes(source.read_bytes().replace(b"libgomp.so.1", b"libgomq.so.1"))
    options = "--env", f"LD_LIBRARY_PATH={tmp_path}", "--env", "OMP_WAIT_POLICY=passive"
    plugins = plugin("gcc"), tmp_path / "renamed.so", plugin("clang")
    result = record(tmp_path, build("openmp/host.c"), *plugins, options=options)
    assert query(result, "SELECT threads, calls FROM regions") == 12 * [{"threads": 2, "calls": 1}]
    assert value(result, "SELECT sum(barriers_ns) FROM regions") == ms(300)


def test_without_symbols_the_figures_are_the_same(tmp_path):
    result = record(tmp_path, build(PLANTED["gcc"], "-fopenmp", "-s"))
    rows = query(
        result, "SELECT o.name, r.imbalance_ns FROM regions r JOIN objects o ON o.id = r.object_id"
    )
    assert [row["imbalance_ns"] for row in rows] == [ms(100), ms(0), ms(150), ms(100)]
    assert all(row["name"].startswith("omp region at planted+0x") for row in rows)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_other_constructs(tmp_path, compiler):
    program = build(CONSTRUCTS, "-fopenmp", "-latomic", compiler=compiler)
    options = {"env": {**os.environ, "OMP_CANCELLATION": "true", "OMP_WAIT_POLICY": "passive"}}
    native = subprocess.run([program], capture_output=True, text=True, check=True, **options).stdout
    assert tautline("record", "-o", tmp_path / "r", program, **options).stdout == native
    regions = {row["line"]: row for row in query(tmp_path / "r", "SELECT * FROM regions")}
    outer, inner, alone, tasks = (
        regions[line_of(CONSTRUCTS, marker)] for marker in ("OUTER", "INNER", "SERIALISED", "TASKS")
    )
    assert (inner["calls"], inner["nested"], inner["parallel_ns"]) == (2, 1, ms(80))
    assert outer["parallel_ns"] < 10 * MS
    assert (alone["threads"], alone["parallel_ns"]) == (1, ms(20))
    assert tasks["parallel_ns"] == ms(200)
    assert tasks["barriers_ns"] + tasks["imbalance_ns"] == approx(100 * MS, abs=25 * MS)


def test_a_static_runtime_is_diagnosed(tmp_path):
    libgomp = subprocess.check_output(["gcc", "-print-file-name=libgomp.a"], text=True).strip()
    result = record(tmp_path, build(PLANTED["gcc"], "-fopenmp", libgomp, "-Wl,--as-needed"))
    assert query(result, "SELECT 1 FROM diagnostics WHERE text LIKE '%OpenMP%statically%'")
