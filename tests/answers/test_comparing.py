"""Runs side by side."""

import subprocess

from driver import SUBJECTS, build, record, report, tautline
from pytest import approx


def test_a_rebuild_with_shifted_lines_still_matches(tmp_path):
    text = (
        (SUBJECTS / "openmp/planted.c").read_text().replace("../spin.h", str(SUBJECTS / "spin.h"))
    )
    (tmp_path / "moved.c").write_text("\n" * 40 + text.replace("i ? 150 : 50", "i ? 300 : 50"))
    subprocess.run("gcc -O2 -g -fopenmp moved.c -o planted".split(), cwd=tmp_path, check=True)
    before = record(tmp_path, build("openmp/planted.c", "-fopenmp"))
    after = record(tmp_path, tmp_path / "planted")
    rows = report(before, after, command="compare")
    changes = [row["change"] for row in rows if row["kind"] == "region"]
    assert changes == [approx(change, abs=0.1) for change in (1, 0, 0, 0)]
    assert {row["noise"] for row in rows} == {None}
    assert tautline("compare", before, after, "--threshold", "10", check=False).returncode == 3
    tautline("compare", before, after, "--threshold", "40")
    tautline("compare", after, before, "--threshold", "0")


def test_repeats_tell_change_from_noise(tmp_path):
    def runs(*lengths):
        return [record(tmp_path, "sleep", str(length)) for length in lengths]

    steady, noisy, slow = runs(0.05, 0.05, 0.05), runs(0.02, 0.05, 0.14), runs(0.2, 0.2, 0.2)
    rows = report(*steady, *noisy, *slow, "--repeats", "3", command="compare")
    assert [row["noise"] for row in rows if row["kind"] == "run"] == ["within", "beyond"]
    tautline("compare", *steady, *noisy, "--repeats", "3", "--threshold", "5")


def test_a_sweep_and_its_categories(tmp_path):
    program = build("openmp/scaling.c", "-fopenmp")
    said = tautline("record", "--sweep", "1,2,4", program, cwd=tmp_path).stderr
    results = [tmp_path / f"scaling-{count}t.tautline" for count in (1, 2, 4)]
    rows = report(*results, "--openmp", command="compare")
    assert "Speed-up" in said and [row["threads"] for row in rows] == [1, 2, 4]
    assert [row["speedup"] for row in rows] == [approx(x, rel=0.15) for x in (1, 1.67, 2.5)]
    for row in rows:
        parts = sum(time for key, time in row.items() if key.endswith("_ns")) - row["elapsed_ns"]
        assert parts == row["threads"] * row["elapsed_ns"]
    estimate = report(results[0], "--by", "scaling")
    assert [row["ideal_speedup"] for row in estimate[:3]] == [
        approx(x, rel=0.15) for x in (1, 1.67, 2.5)
    ]
    assert [row["kind"] for row in report(results[1], "--by", "regions")] == [
        "serial",
        "parallel",
        "serial",
    ]
