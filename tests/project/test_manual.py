"""The commands in the docs work: the tutorial's as they stand, and the others' options exist."""

import os
import re
import subprocess

import pytest
from driver import ROOT, TAUTLINE, report, value
from pytest import approx

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def test_the_tutorial(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{TAUTLINE.parent}:{os.environ['PATH']}")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    script = "".join(blocks(ROOT / "docs/tutorial.md"))
    said = subprocess.check_output(["sh", "-ec", script], cwd=tmp_path, text=True)
    assert "ledger_lock bounds the run" in said and "log_lock is not worth fixing" in said
    (prediction,) = report(
        tmp_path / "before.tautline", "--remove", "ledger_lock", command="whatif"
    )
    measured = value(tmp_path / "after.tautline", "SELECT wall_ns FROM run")
    assert prediction["predicted_ns"] == approx(measured, rel=0.25)


def commands():
    lines = [line for page in PAGES for block in blocks(page) for line in block.splitlines()]
    return sorted(
        {line.split("tautline ", 1)[1] for line in lines if re.match(r"(srun )?tautline ", line)}
    )


@pytest.mark.parametrize("line", commands())
def test_a_command_is_understood(tmp_path, line):
    """The files that it names are not here, which is all that may be wrong with it."""
    script = '"$0" ' + re.sub(r" (>|&).*", "", line)
    options = {"cwd": tmp_path, "stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
    done = subprocess.run(["bash", "-c", script, TAUTLINE], timeout=60, **options)
    assert done.returncode != 2 or "The result is" in done.stderr
    assert "--help" not in done.stderr
