"""Times every command on recorded runs of growing size, and measures what recording takes up.

    scale.py [WAITS[/THREADS]...]        THREADS is 10 or 10000
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from overhead import BUILD, TAUTLINE, TIMED

WORKLOADS = str(BUILD / "benchmarks/workloads")
SIZES = ["1000", "1000000", "5000000", "10000000", "1000000/10000", "10000000/10000"]
COMMANDS = {
    "report": "report r",
    "report by line": "report r --by source --all-threads",
    "report of a range": "report r --by object --from {third} --to {half}",
    "report of spans": "report r --by spans",
    "query of a moment": "query r SELECT\tcount(*)\tFROM\twaits\tWHERE\tend_ns<1e6",
    "query of a thread": "query r SELECT\tcount(*)\tFROM\twaits\tWHERE\tthread_id=3",
    "query of an object": "query r SELECT\tcount(*)\tFROM\twaits\tWHERE\tobject_id=1",
    "query of every wait": "query r SELECT\tsum(end_ns-start_ns)\tFROM\twaits",
    "whatif": "whatif r --cpus 4",
    "compare": "compare r r",
    "export folded": "export r --format folded",
    "export perfetto": "export r --format perfetto",
}


def run(*command: str) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def record(*command: str) -> tuple[float, float]:
    """Seconds from the program's exit to the result, and peak megabytes."""
    Path("r").unlink(missing_ok=True)
    seconds, megabytes = run(TAUTLINE, "record", "-o", "r", "--", TIMED, "figure", *command)
    return seconds - float(Path("figure").read_text()) / 1e9, megabytes


def ask(sql: str) -> int:
    (row,) = json.loads(subprocess.check_output([TAUTLINE, "query", "r", sql, "-f", "json"]))
    return int(*row.values())


def time_commands(*workload: str) -> None:
    seconds, megabytes = record("taskset", "-c", "0", WORKLOADS, *workload)
    waits, wall = ask("SELECT sum(waits) FROM objects"), ask("SELECT wall_ns FROM run")
    print(f"{waits} waits, {ask('SELECT count(*) FROM threads')} threads")
    print(f"  {'result size':22}{os.path.getsize('r') / waits:8.1f} bytes a wait")
    print(f"  {'result ready':22}{seconds:8.3f} s{megabytes:6.0f} MB")
    for name, words in COMMANDS.items():
        if waits < 20_000_000 or name not in ("whatif", "export perfetto"):
            words = words.format(third=f"{wall // 3}ns", half=f"{wall // 2}ns")
            seconds, megabytes = run(TAUTLINE, *words.split(" "))
            print(f"  {name:22}{seconds:8.3f} s{megabytes:6.0f} MB", flush=True)


def resident_kilobytes(*tool: str) -> dict[int, int]:
    """By number of threads."""
    sizes = {}
    for name, threads in ("rwlock", 2), ("1000-threads", 1000):
        Path("r").unlink(missing_ok=True)
        run(*tool, "/usr/bin/time", "-o", "figure", "-f", "%M", WORKLOADS, name)
        sizes[threads] = int(Path("figure").read_text())
    return sizes


def measure_fixed_costs() -> None:
    def once() -> float:
        Path("r").unlink(missing_ok=True)
        return run(TAUTLINE, "record", "-o", "r", "--", "true")[0]

    print(f"record -- true: {1000 * statistics.median(once() for _ in range(21)):.0f} ms")
    native, recorded = resident_kilobytes(), resident_kilobytes(TAUTLINE, "record", "-o", "r", "--")
    base, crowd = recorded[2] - native[2], recorded[1000] - native[1000]
    print(f"added to the target: {base / 1024:.1f} MB, and {(crowd - base) / 998:.0f} KB a thread")
    lockbench = str(BUILD / "benchmarks/lockbench")
    run(TAUTLINE, "record", "-o", "all", "--level", "all", "--", lockbench, "free", "3000000")
    print(f"at level all: {os.path.getsize('all') / 3e6:.1f} bytes a hold")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        measure_fixed_costs()
        for size in sys.argv[1:] or SIZES:
            waits, _, threads = size.partition("/")
            time_commands("10000-ring" if threads == "10000" else "ring", waits)


if __name__ == "__main__":
    main()
