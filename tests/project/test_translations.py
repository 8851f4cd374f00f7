"""The catalogues are whole, all text goes through them, and output for programs ignores them."""

import re
import subprocess

import pytest
from driver import ROOT, build, record, tautline
from languages import extract, messages, speak, unmarked


def test_the_template_is_current(tmp_path):
    assert messages(ROOT / "po/tautline.pot") == messages(extract(tmp_path))


@pytest.mark.parametrize("language", (ROOT / "po/LINGUAS").read_text().split())
def test_a_catalogue_is_complete(language):
    catalogue = ROOT / f"po/{language}.po"
    subprocess.run(["msgcmp", catalogue, ROOT / "po/tautline.pot"], check=True)
    subprocess.run(["msgfmt", "--check-format", "-o", "/dev/null", catalogue], check=True)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    return record(folder, build("decoy.c")), record(folder, build("openmp/planted.c", "-fopenmp"))


def test_output_for_programs_is_the_same_in_german(results, tmp_path, monkeypatch):
    locks, regions = results
    commands = [
        ["report", locks, "--by", by]
        for by in ("object,source", "concurrency", "stack", "findings", "spans")
    ]
    commands += [["report", regions, "--by", by] for by in ("regions", "scaling")]
    commands += [["whatif", locks, "--curve"], ["compare", locks, regions], ["modules", locks]]
    commands += [
        ["query", locks, "SELECT name, type, wait_ns / 7.0 FROM objects"],
        ["export", locks],
    ]
    commands = [[*words, "--format", kind] for words in commands for kind in ("json", "csv")]
    commands += [["export", locks, "--format", kind] for kind in ("perfetto", "folded")]
    plain = [tautline(*words).stdout for words in commands]
    speak(monkeypatch, tmp_path, "de")
    assert re.search(r"kritischen Pfad.*\d,\d", tautline("report", locks).stdout, re.DOTALL)
    for words, wanted in zip(commands, plain):
        assert tautline(*words).stdout == wanted, words


def test_the_commands_text_is_all_extracted(prefix, tmp_path, monkeypatch):
    speak(monkeypatch, tmp_path, "pseudo", prefix)

    def say(*words):
        done = subprocess.run(
            [prefix / "bin/tautline", *words], capture_output=True, text=True, cwd=tmp_path
        )
        return done.stdout + done.stderr

    said = say("record", "-o", "r", *prefix.rglob("ledger")).split("\n", 1)[1]  # after its output
    said += say("report", "r") + say("report", "r", "--by", "thread", "-a") + say("whatif", "r")
    said += say("compare", "r", "r") + say("report", "absent") + say("check", "true")
    assert unmarked(said) == set()
