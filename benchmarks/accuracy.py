"""Predicts each case's change from one recording, makes the change, and compares the two."""

import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from overhead import BUILD, TAUTLINE, TIMED, write_text


def region_in(name: str) -> str:
    lines = Path(__file__).with_name(name).read_text().splitlines()
    return f"{name}:{next(i for i, line in enumerate(lines, 1) if 'REGION' in line)}"


# Other work on the machine only ever adds time, so the quickest of the rounds stands for each side.
ROUNDS = 7


@dataclass
class Case:
    name: str
    change: str
    cpus_before: str = "0,1"
    cpus_after: str = "0,1"
    command: str = ""
    program: str = ""


# The model was built on these.
FIRST = [
    Case("busy-lock", "--remove first"),
    Case("busy-lock-one-cpu", "--remove first", "0", "0"),
    Case("sleepy-lock", "--remove first"),
    Case("decoy", "--remove second"),
    Case("second-path", "--remove first"),
    Case("next-lock", "--remove first"),
    Case("shorten", "--shorten first=2"),
    Case("split", "--split first=8"),
    Case("rwlock", "--remove table"),
    Case("slow-producer", "--faster slow=4"),
    Case("slow-consumer", "--faster slow=4"),
    Case("pool", "--cpus 2", "0"),
    Case("barrier", "--balance meeting"),
    Case("more-cpus", "--cpus 2", "0"),
    Case("omp-triangle", "--balance " + region_in("cases.c")),
    Case("pigz", "--cpus 2", "0", command="pigz -p2 -kc text"),
    Case("nested-locks", "--remove first"),
    Case("mixed-lock", "--remove first"),
    Case("quick-lock", "--remove first"),
    Case("three-stages", "--faster fetch=2"),
    Case("semaphores", "--faster slow=2"),
    Case("pipeline-two-cpus", "--cpus 2", "0"),
    Case("barrier-varying", "--balance meeting"),
    Case("half-the-work", "--faster slow=3"),
    Case("fewer-cpus", "--cpus 1", "0,1", "0"),
    Case("omp-critical", "--remove omp_critical"),
    Case("omp-serial", "--faster slow=4"),
    Case("zstd", "--cpus 2", "0", command="zstd -T2 -7 -B2000000 -c text"),
    Case("uneven-pool", "--cpus 2", "0", program="later-cases"),
    Case("zstd-default", "--cpus 2", "0", command="zstd -T2 -c text text text"),
]
# These were written once it was finished.
LATER = [
    Case("bank", "--remove first"),
    Case("logger", "--shorten first=4"),
    Case("idle-decoy", "--remove second"),
    Case("two-locks-both", "--remove first --remove second"),
    Case("split-busy", "--split first=4"),
    Case("reader-cache", "--shorten table=3"),
    Case("pool-faster-jobs", "--faster slow=2"),
    Case("disk-stage", "--faster fetch=4"),
    Case("phases-one-cpu", "--cpus 1", "0,1", "0"),
    Case("three-at-a-barrier", "--balance meeting"),
    Case("omp-steps", "--balance " + region_in("later-cases.c")),
    Case("xz", "--cpus 2", "0", command="xz -T2 -0 -c text"),
    Case("sort", "--cpus 2", "0", command="sort --parallel=2 text"),
    Case("pigz-one-cpu", "--cpus 1", "0,1", "0", command="pigz -p4 -3 -kc text"),
    Case("pipe-of-two", "--cpus 2", "0", command="sh -c gzip<text|gzip"),
]


def run(folder: Path, cpus: str, *command: str) -> None:
    quiet = subprocess.DEVNULL
    subprocess.run(
        ["taskset", "-c", cpus, *command], cwd=folder, check=True, stdout=quiet, stderr=quiet
    )


def error_of(case: Case, folder: Path) -> float:
    program = BUILD / "benchmarks" / (case.program or ("later-cases" if case in LATER else "cases"))
    command = case.command.split() or [str(program), case.name]
    change = [word.replace("omp_critical", "omp critical(books)") for word in case.change.split()]
    recorded, predicted, measured = [], [], []
    for turn in range(ROUNDS):
        result = str(folder / f"{case.name}-{turn}.tautline")
        run(folder, case.cpus_before, TAUTLINE, "record", "-o", result, "--", *command)
        asked = [TAUTLINE, "whatif", result, *change, "--format", "json"]
        (row,) = json.loads(subprocess.check_output(asked, stderr=subprocess.DEVNULL))
        recorded.append(row["measured_ns"] / 1e6)
        predicted.append(row["predicted_ns"] / 1e6)
        run(
            folder,
            case.cpus_after,
            TIMED,
            "figure",
            *command,
            *([] if case.command else ["changed"]),
        )
        measured.append(float((folder / "figure").read_text()) / 1e6)
    before, guess, truth = min(recorded), min(predicted), min(measured)
    error = 100 * (guess / truth - 1)
    figures = f"{before:.0f} | {guess:.0f} | {truth:.0f} | {error:+.1f}%"
    print(f"| {case.name} | `{case.change}` | {figures} |")
    return abs(float(error))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        write_text(Path(name) / "text")
        for title, cases in ("first", FIRST), ("later", LATER):
            chosen = [case for case in cases if {title, case.name} & set(sys.argv[1:] or [title])]
            errors = [error_of(case, Path(name)) for case in chosen]
            if errors:
                print(f"{title}: mean {statistics.mean(errors):.1f}%, worst {max(errors):.1f}%")


if __name__ == "__main__":
    main()
