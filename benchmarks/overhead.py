"""Runs each workload natively, under Tautline and under the peers, in turn, and prints ratios.

A workload's time is its own: what lockbench prints, or else what a timer process around the
program sees, so that a tool's work after the exit is left out. That is listed apart, as is the
recorder's processor time and memory.
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(__file__).resolve().parents[1] / "build"
TAUTLINE = str(BUILD / "src/cli/tautline")
LOCKBENCH = str(BUILD / "benchmarks/lockbench")
TIMED = str(BUILD / "benchmarks/timed")

TOOLS: dict[str, list[str]] = {
    "native": [],
    "tautline": [TAUTLINE, "record", "-o", "out", "--"],
    "level all": [TAUTLINE, "record", "-o", "out", "--level", "all", "--"],
    "paused": [TAUTLINE, "record", "-o", "out", "--start-paused", "--"],
    "uftrace": ["uftrace", "record", "-d", "out", "--force"],
}
MICRO = ["free", "hammer", "pingpong", "spawn"]
PROGRAMS = {
    "sysbench-mutex": "sysbench mutex --threads=2 --mutex-locks=2000000 --mutex-loops=200 run",
    "sysbench-threads": "sysbench threads --threads=2 --events=1500 --time=0 run",
    "pigz": "pigz -p4 -kc text",
    "zstd": "zstd -T2 -7 -c text",
    "xz": "xz -T2 -0 -c text",
    "sort": "sort --parallel=2 text",
}


@dataclass
class Sample:
    own_ns: float
    whole_s: float
    cpu_s: float
    peak_mb: float


def measure(tool: str, workload: str, folder: Path) -> Sample:
    """Raises CalledProcessError if the tool cannot run."""
    subprocess.run(["rm", "-rf", "out", "out.old"], cwd=folder, check=True)
    figure = folder / "figure"
    if workload in MICRO:
        command, output = TOOLS[tool] + [LOCKBENCH, workload], figure
    elif tool == "uftrace":  # It follows no exec, so its whole run is timed.
        command = [TIMED, str(figure)] + TOOLS[tool] + PROGRAMS[workload].split()
        output = Path(os.devnull)
    else:
        command = TOOLS[tool] + [TIMED, str(figure)] + PROGRAMS[workload].split()
        output = Path(os.devnull)
    with output.open("w") as out:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=out, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        whole = time.perf_counter() - start
    process.returncode = status
    if status:
        raise subprocess.CalledProcessError(status, command)
    own = float(figure.read_text().split()[0])
    return Sample(own, whole, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def report(workload: str, samples: dict[str, list[Sample]]) -> None:
    native = samples["native"]
    unit, scale = ("ns", 1.0) if workload in MICRO else ("ms", 1e6)
    for tool, taken in samples.items():
        own = statistics.median(sample.own_ns for sample in taken) / scale
        base = statistics.median(sample.own_ns for sample in native) / scale
        ratios = [a.own_ns / b.own_ns for a, b in zip(taken, native)]
        low, middle, high = statistics.quantiles(ratios, n=4)
        print(
            f"{workload:17}{tool:10}{own:10.1f} {unit}{own - base:+10.1f}"
            f"{middle:8.2f}x ({low:.2f} to {high:.2f})"
            f"{statistics.median(sample.whole_s for sample in taken):8.2f} s"
            f"{statistics.median(sample.cpu_s for sample in taken):8.2f} s"
            f"{max(sample.peak_mb for sample in taken):7.0f} MB",
            flush=True,
        )


def write_text(path: Path) -> None:
    generator = random.Random(1)
    words = [generator.randbytes(generator.randint(1, 5)).hex() for _ in range(20000)]
    with path.open("w") as file:
        file.writelines(" ".join(generator.choices(words, k=6)) + "\n" for _ in range(1_000_000))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=MICRO + list(PROGRAMS))
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    print(f"{'':27}{'median':>13}{'added':>10}{'ratio (quartiles)':>24}", end="")
    print(f"{'command':>10}{'all CPU':>10}{'peak':>10}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if any("text" in PROGRAMS.get(workload, "") for workload in options.workloads):
            write_text(folder / "text")
        for workload in options.workloads:
            tools = ["native", "tautline"] + ["level all", "paused"] * (workload == "free")
            if shutil.which("uftrace") and "text" not in PROGRAMS.get(workload, ""):
                tools.append("uftrace")
            samples: dict[str, list[Sample]] = {tool: [] for tool in tools}
            for turn in range(options.rounds):
                for tool in list(samples)[:: -1 if turn % 2 else 1]:
                    try:
                        samples[tool].append(measure(tool, workload, folder))
                    except subprocess.CalledProcessError:
                        if tool in ("native", "tautline"):
                            raise
                        print(f"{workload:17}{tool:10} cannot run here")
                        del samples[tool]
            report(workload, samples)


if __name__ == "__main__":
    main()
