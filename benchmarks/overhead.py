"""Runs each workload natively, under Tautline and under the peers, in turn, and prints ratios.

A workload's time is its own: what it prints, or else what a timer process around it sees. So a
tool's work after the exit is left out; it is in the time of the whole command. "Tool CPU" is the
processor time that the whole command takes beyond the native run's, and "estimate" is the slowdown
that the result itself states.
"""

import argparse
import contextlib
import getpass
import json
import os
import random
import signal
import socket
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent / "build"
TAUTLINE = str(BUILD / "src/cli/tautline")
TIMED = str(BUILD / "benchmarks/timed")
LIBRARIES = "/usr/lib/x86_64-linux-gnu"

with socket.create_server(("127.0.0.1", 0)) as listener:
    PORT = listener.getsockname()[1]

RECORD = [TAUTLINE, "record", "-o", "out"]
LTTNG = """export LTTNG_HOME=$PWD; lttng-sessiond --no-kernel & daemon=$!
    until lttng --no-sessiond create -o out; do kill -0 $daemon || exit 1; sleep 0.05; done >&2
    { lttng enable-event -u 'lttng_ust_pthread:*' && lttng start; } >&2 &&
    LD_PRELOAD=liblttng-ust-pthread-wrapper.so.1 "$@"; status=$?
    lttng destroy >&2; kill $daemon; wait; exit $status"""
HOTSPOT = f"""perf record -o out -e cpu-clock --call-graph dwarf --switch-events -- "$@" &&
    {LIBRARIES}/libexec/hotspot-perfparser --input out --output /dev/null"""
OURS = {
    "tautline": [*RECORD, "--"],
    "level all": [*RECORD, "--level", "all", "--"],
    "paused": [*RECORD, "--start-paused", "--"],
    "no perf": [str(BUILD / "benchmarks/without-perf"), *RECORD, "--"],
}
PEERS = {
    "uftrace": ["uftrace", "record", "-d", "out", "--force"],
    "lttng": ["sh", "-c", LTTNG, "sh"],
    "coz": ["/usr/bin/python3", "/usr/bin/coz", "run", "-o", "out", "---"],
    "perf": ["perf", "record", "-o", "out", "-e", "cpu-clock", "-g", "--"],
    "hotspot": ["sh", "-c", HOTSPOT, "sh"],
}
TOOLS: dict[str, list[str]] = {"native": [], **OURS, **PEERS}

LOCKBENCH = ["free", "hammer", "pingpong", "spawn"]
WORKLOADS = "64-threads 1000-threads million-locks deep-stacks rwlock".split()
WORKLOADS += "futex pipe io omp-region omp-barrier".split()
# These print the time of one operation.
MICRO = {name: [str(BUILD / "benchmarks/lockbench"), name] for name in LOCKBENCH}
MICRO |= {name: [str(BUILD / "benchmarks/workloads"), name] for name in WORKLOADS}
LOCK_HEAVY = {
    "sysbench-mutex": "sysbench mutex --threads=2 --mutex-locks=2000000 --mutex-loops=200 run",
    "sysbench-threads": "sysbench threads --threads=2 --events=1500 --time=0 run",
    "c++-pool": "./pool",
    "rust-channel": "./channel",
}
# Only Tautline is timed on these.
REAL = {
    "pigz": "pigz -p4 -kc text",
    "zstd": "zstd -T2 -7 -c text",
    "xz": "xz -T2 -0 -c text",
    "sort": "sort --parallel=2 text",
    "ffmpeg": "ffmpeg -v error -f lavfi -i testsrc=duration=8:size=1280x720 -c:v mpeg4 -f md5 -",
    "imagemagick": "convert-im6 -size 2000x2000 gradient:red-blue -swirl 90 -blur 0x6 ppm:-",
    "openblas": "./matrices",
    "memcached": "",
}


@dataclass
class Sample:
    own_ns: float
    whole_s: float
    cpu_s: float
    estimate: float = 0


def command_for(tool: str, workload: str) -> list[str]:
    if workload in MICRO:
        return TOOLS[tool] + MICRO[workload]
    if workload == "memcached":
        return [*TOOLS[tool], *f"memcached -u {getpass.getuser()} -l 127.0.0.1 -p {PORT}".split()]
    words = (LOCK_HEAVY | REAL)[workload].split()
    if tool in ("uftrace", "coz"):  # They follow no exec, so their whole run is timed.
        return [TIMED, "figure", *TOOLS[tool], *words]
    return [*TOOLS[tool], TIMED, "figure", *words]


def load_memcached(server: int, folder: Path) -> None:
    """Times a fixed load from outside the tool, and then ends the server."""
    for _ in range(250):
        with contextlib.suppress(ConnectionRefusedError), socket.create_connection(
            ("127.0.0.1", PORT)
        ):
            break
        time.sleep(0.02)
    load = f"memcslap --servers=127.0.0.1:{PORT} --test=get --concurrency=4 --execute-number=10000"
    try:
        subprocess.run(
            [TIMED, "figure", *load.split()], cwd=folder, check=True, capture_output=True
        )
    finally:
        os.kill(server, signal.SIGTERM)


def measure(tool: str, workload: str, folder: Path) -> Sample:
    """Raises CalledProcessError if the tool cannot run."""
    subprocess.run(["rm", "-rf", "out", "out.old"], cwd=folder, check=True)
    command = ["timeout", "60", *command_for(tool, workload)]
    with open(folder / "figure" if workload in MICRO else os.devnull, "w") as out:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=out, stderr=subprocess.DEVNULL)
        if workload == "memcached":
            load_memcached(process.pid, folder)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        whole = time.perf_counter() - start
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    own = float((folder / "figure").read_text().split()[-1])
    sample = Sample(own, whole, usage.ru_utime + usage.ru_stime)
    if tool in OURS:
        sql = "SELECT 1.0 * wall_ns / (wall_ns - recording_ns) AS ratio FROM run"
        rows = subprocess.check_output([TAUTLINE, "query", "out", sql, "-f", "json"], cwd=folder)
        sample.estimate = json.loads(rows)[0]["ratio"]
    return sample


def report(workload: str, samples: dict[str, list[Sample]]) -> None:
    def middle(tool: str, figure: str) -> float:
        return float(statistics.median(getattr(sample, figure) for sample in samples[tool]))

    unit, scale = ("ns", 1.0) if workload in MICRO else ("ms", 1e6)
    for tool, taken in samples.items():
        own, base = middle(tool, "own_ns") / scale, middle("native", "own_ns") / scale
        ratios = [a.own_ns / b.own_ns for a, b in zip(taken, samples["native"])]
        low, ratio, high = statistics.quantiles(ratios, n=4, method="inclusive")
        estimate = f"{middle(tool, 'estimate'):8.2f}x" if tool in OURS else ""
        print(
            f"{workload:17}{tool:10}{own:10.1f} {unit}{own - base:+10.1f}"
            f"{ratio:8.2f}x ({low:.2f} to {high:.2f}){middle(tool, 'whole_s'):8.2f} s"
            f"{middle(tool, 'cpu_s') - middle('native', 'cpu_s'):8.2f} s{estimate}",
            flush=True,
        )


def write_text(path: Path) -> None:
    generator = random.Random(1)
    words = [generator.randbytes(generator.randint(1, 5)).hex() for _ in range(20000)]
    with path.open("w") as file:
        file.writelines(" ".join(generator.choices(words, k=6)) + "\n" for _ in range(1_000_000))


def prepare(workload: str, folder: Path) -> None:
    blas = f"{LIBRARIES}/openblas-openmp"
    matrices = HERE.parent / "tests/subjects/openmp/matrices.c"
    builds = {
        "c++-pool": f"g++ -std=c++20 -O2 -gdwarf-4 -pthread {HERE}/pool.cc -o pool",
        "rust-channel": f"/usr/bin/rustc -O -g {HERE}/channel.rs",
        "openblas": f"gcc -O2 -g {matrices} {blas}/libopenblas.so.0 -Wl,-rpath,{blas} -o matrices",
    }
    if workload in builds:
        subprocess.run(builds[workload].split(), cwd=folder, check=True)
    if REAL.get(workload, "").endswith(" text") and not (folder / "text").exists():
        write_text(folder / "text")


def compare(workload: str, folder: Path, rounds: int, peer_rounds: int) -> None:
    tools = ["native", "tautline"] + ["level all", "paused"] * (workload == "free")
    tools += ["no perf"] * (workload in ("spawn", "pigz"))
    tools += list(PEERS) if peer_rounds and workload not in REAL else []
    samples: dict[str, list[Sample]] = {tool: [] for tool in tools}
    for turn in range(rounds):
        for tool in list(samples)[:: -1 if turn % 2 else 1]:
            try:
                if tool not in PEERS or turn < peer_rounds:
                    samples[tool].append(measure(tool, workload, folder))
            except subprocess.CalledProcessError:
                if tool not in PEERS:
                    raise
                print(f"{workload:17}{tool:10} cannot run here, or took over a minute")
                del samples[tool]
    report(workload, samples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=[*MICRO, *LOCK_HEAVY, *REAL])
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--peer-rounds", type=int, default=3, help="0, or at least 2")
    options = parser.parse_args()
    print(f"{'':27}{'median':>13}{'added':>10}{'ratio (quartiles)':>24}", end="")
    print(f"{'command':>10}{'tool CPU':>10}{'estimate':>9}")
    with tempfile.TemporaryDirectory() as name:
        for workload in options.workloads:
            prepare(workload, Path(name))
            compare(workload, Path(name), options.rounds, options.peer_rounds)


if __name__ == "__main__":
    main()
