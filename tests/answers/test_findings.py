"""Each kind of finding has a program that brings it about, and a near twin that does not."""

import subprocess

import pytest
from driver import build, line_of, query, record, report, tautline

FAULTS = "faults.c"
KINDS = ["lock held long", "lock taken often", "blocking under lock", "starvation", "broadcast"]
KINDS += ["polling", "imbalance", "serial", "slow stage", "over-subscription", "thread churn"]
KINDS += ["tiny regions", "blocking", "convoy"]


def run(tmp_path, *arguments, options=()):
    program = build(FAULTS, "-fopenmp")
    return record(
        tmp_path,
        program,
        *arguments,
        options=["--launcher", f"taskset -c 0,1 {program}", *options],
        check=False,
    )


def findings(result):
    return query(result, "SELECT * FROM findings ORDER BY position")


@pytest.mark.parametrize(
    "work, found",
    [
        ("[x for x in range(3_000_000)]", True),
        ("hashlib.pbkdf2_hmac('sha1', b'', b'', 500_000)", False),
    ],
)
def test_pythons_lock_and_work_that_releases_it(tmp_path, work, found):
    script = f"""import hashlib, threading
threads = [threading.Thread(target=lambda: {work}) for _ in range(3)]
[thread.start() for thread in threads]"""
    result = record(tmp_path, "/usr/bin/python3", "-c", script)
    kinds = [row["kind"] for row in findings(result)]
    assert ("interpreter lock" in kinds) == found and "blocking" not in kinds
    # Its waits time out every 5 ms, and replay must still fit.
    (row,) = report(result, command="whatif")
    assert row["high_ns"] < 1.5 * row["measured_ns"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_fault_and_its_twin(tmp_path, kind):
    assert kind in [finding["kind"] for finding in findings(run(tmp_path, kind))]
    assert kind not in [finding["kind"] for finding in findings(run(tmp_path, kind, "twin"))]


def test_a_busy_machine_is_not_blamed_on_the_lock(tmp_path):
    """The twin is the same program on an idle machine, above."""
    loop = "timeout 60 taskset -c {} sh -c".format
    hogs = [subprocess.Popen([*loop(i % 2).split(), "while :; do :; done"]) for i in range(8)]
    try:
        kinds = [finding["kind"] for finding in findings(run(tmp_path, "lock held long"))]
    finally:
        for hog in hogs:
            hog.terminate()
            hog.wait()
    assert "preempted holder" in kinds and "lock held long" not in kinds


def test_a_healthy_program_has_nothing_to_fix(tmp_path):
    result = run(tmp_path, "healthy")
    assert [finding["kind"] for finding in findings(result)] == ["nothing"]
    assert "nothing to fix" in tautline("report", result).stdout


def test_much_waiting_and_no_gain(tmp_path):
    first, second = findings(record(tmp_path, build("decoy.c")))
    assert first["text"].startswith("ledger_lock") and first["gain_ns"] > 100e6
    assert (second["kind"], second["gain_ns"]) == ("not worth fixing", 0)
    assert second["text"].startswith("log_lock")


def test_a_deadlock_is_named_with_its_cycle(tmp_path):
    text = findings(run(tmp_path, "deadlock", options=["--duration", "0.3"]))[0]["text"]
    first, second = (
        f"faults.c:{line_of(FAULTS, f'{which} LOCK')}" for which in ("FIRST", "SECOND")
    )
    assert f"run (2) holds left, taken at {first}, and waits for right at {second}" in text
    assert f"run (3) holds right, taken at {first}, and waits for left at {second}" in text
    assert findings(run(tmp_path, "deadlock", "twin"))[0]["kind"] != "deadlock"


def test_a_lock_whose_holder_has_gone(tmp_path):
    first = findings(run(tmp_path, "abandoned lock", options=["--duration", "0.3"]))[0]
    assert (first["kind"], first["line"]) == ("abandoned lock", line_of(FAULTS, "FIRST LOCK"))
    assert "run (3) ended while holding right" in first["text"]


def test_the_code_that_runs_under_a_lock(tmp_path):
    result = run(tmp_path, "lock held long")
    top = report(result, "--cpu", "--all-threads")[0]
    assert top["function"] == "hot_loop" and top["serial_ns"] > 0.6 * top["time_ns"] > 100e6
    under_lock = report(result, "--cpu", "--by", "source", "--filter", "object=locks[0]")[0]
    assert under_lock["line"] == line_of(FAULTS, "HOT LINE")
