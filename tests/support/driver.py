"""Builds subject programs, and runs the command on them as a user would."""

import hashlib
import json
import os
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TAUTLINE_BUILD", ROOT / "build")).resolve()
TAUTLINE = BUILD / "src" / "cli" / "tautline"
SUBJECTS = ROOT / "tests" / "subjects"
MS = 1_000_000
# Open MPI on this machine only, for any user.
MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_osc": "sm,pt2pt",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
}
PATIENCE = float(os.environ.get("TAUTLINE_PATIENCE", 30))


def tautline(*args, check=True, timeout=60, text=True, **options):
    """Runs the command and returns the finished process, with its output."""
    done = subprocess.run(
        [TAUTLINE, *args], capture_output=True, text=text, timeout=timeout, **options
    )
    assert not check or done.returncode == 0, done.stderr
    return done


def record(folder, *command, options=(), **run_options):
    """Records a command into a new result in folder, and returns the result's path."""
    result = folder / f"run-{len(list(folder.glob('run-*.tautline')))}.tautline"
    tautline("record", "-o", result, *options, "--", *command, **run_options)
    return result


def query(result, sql):
    """The rows of a query, as dictionaries."""
    return json.loads(tautline("query", result, sql, "--format", "json").stdout)


def report(result, *options, command="report"):
    """The rows that a command prints."""
    return json.loads(tautline(command, result, *options, "--format", "json").stdout)


def value(result, sql):
    """The one value that a query gives."""
    (row,) = query(result, sql)
    (only,) = row.values()
    return only


def build(source, *flags, compiler=None):
    """Compiles a subject, given by its path from tests/subjects, once for each set of flags."""
    source = SUBJECTS / source
    compiler = compiler or {".c": "gcc", ".cc": "g++", ".f90": "gfortran"}[source.suffix]
    command = [compiler, "-O2", "-g", "-pthread", str(source), *map(str, flags)]
    inputs = [source, *sorted(source.parent.glob("*.h")), *sorted(SUBJECTS.glob("*.h"))]
    digest = hashlib.sha256(repr(command).encode() + b"".join(p.read_bytes() for p in inputs))
    program = BUILD / "subjects" / digest.hexdigest()[:16] / source.stem
    if not program.exists():
        program.parent.mkdir(parents=True, exist_ok=True)
        partial = program.with_suffix(f".{os.getpid()}")
        subprocess.run([*command, "-o", partial], check=True, cwd=program.parent)
        partial.rename(program)
    return program


def line_of(source, marker):
    """The number of the one line of a subject that holds marker."""
    lines = (SUBJECTS / source).read_text().splitlines()
    (number,) = [i for i, line in enumerate(lines, 1) if marker in line]
    return number


def wait_until(condition, what, seconds=PATIENCE):
    """Polls until condition gives something true, and returns that."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.02)
    return found
