"""Programs of the kinds that break profilers run as without us, and show their planted wait.

TAUTLINE_ROUNDS repeats each recording, for a longer look than the suite has time for.
"""

import os
import subprocess

import pytest
from driver import MS, SUBJECTS, line_of, query, tautline, value

FOLDER = SUBJECTS / "awkward"
UNWRAPPED = {"deepbind", "static_link"}
PLANTED = """SELECT w.function, w.line, w.waker_function, w.end_ns - w.start_ns AS length
    FROM waits w JOIN objects o ON o.id = w.object_id
    WHERE o.name = 'planted_lock' AND w.end_ns - w.start_ns > 50e6"""


def build_awkward(name, folder, compiler):
    source, program = FOLDER / f"{name}.c", folder / name
    command = source.read_text().splitlines()[0].removeprefix("// build:")
    variables = {"CC": compiler, "SRC": str(source), "OUT": str(program)}
    subprocess.run(["sh", "-c", command], env={**os.environ, **variables}, check=True)
    return program


def check_particulars(name, result):
    if name == "omp_plugin":
        assert query(result, "SELECT threads FROM regions") == [{"threads": 2}]
    elif name == "churn":
        assert value(result, "SELECT count(*) FROM threads") == 1203
        assert value(result, "SELECT lost_events FROM run") == 0
    elif name == "dlclose_reuse":
        assert not query(result, "SELECT 1 FROM waits WHERE function LIKE 'decoyed%'")
    elif name == "sigkill":
        stuck = "SELECT outcome FROM waits JOIN objects o ON o.id = object_id WHERE o.name = "
        assert query(result, stuck + "'stuck_lock'") == 2 * [{"outcome": "unfinished"}]


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("name", sorted(source.stem for source in FOLDER.glob("*.c")))
def test_unharmed_and_seen(tmp_path, name, compiler):
    program = build_awkward(name, tmp_path, compiler)
    native = subprocess.run([program], capture_output=True, text=True, timeout=60)
    status = native.returncode if native.returncode >= 0 else 128 - native.returncode
    assert status == (137 if name == "sigkill" else 0), native.stderr

    for turn in range(int(os.environ.get("TAUTLINE_ROUNDS", 1))):
        result = tmp_path / f"{turn}.tautline"
        done = tautline("record", "-o", result, program, check=False)
        assert (done.returncode, done.stdout) == (status, native.stdout), done.stderr
        if name in UNWRAPPED:
            assert query(result, "SELECT 1 FROM diagnostics WHERE text LIKE '%sampled%'")
        waits = query(result, PLANTED)
        assert waits
        for wait in waits:
            # A sampled wait's ends are each within half a gap between looks, which a slow machine
            # stretches to 20 ms.
            assert wait["length"] >= (80 if name in UNWRAPPED else 99) * MS
            assert wait["function"] == "planted_waiter"
            assert wait["line"] == line_of("awkward/planted.h", "WAITER LINE")
            assert wait["waker_function"] == (None if name in UNWRAPPED else "planted_holder")
        check_particulars(name, result)
