"""Each export holds what the result does, and keeps names as text."""

import csv
import json
import re
import shutil

import pytest
from driver import build, record, tautline, value
from pytest import approx

NAME = '=a;b"<i>[x](y)`@me|'


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    folder = tmp_path_factory.mktemp("decoy")
    return record(folder, "./" + shutil.copy(build("decoy.c"), folder / NAME).name, cwd=folder)


def export(result, *options):
    return tautline("export", result, "--format", *options).stdout


def test_a_trace_has_the_path_the_waits_and_flows(result):
    events = json.loads(export(result, "perfetto"))["traceEvents"]
    path = sum(event["dur"] for event in events if event.get("cat") == "critical path")
    assert path * 1000 == approx(value(result, "SELECT wall_ns FROM run"))
    starts, ends = ({e["id"]: e["ts"] for e in events if e["ph"] == phase} for phase in "sf")
    assert len(starts) == value(result, "SELECT count(waker_id) FROM waits")
    assert all(starts[flow] <= end for flow, end in ends.items())
    assert NAME in [event["args"]["name"] for event in events if event["ph"] == "M"]


def test_folded_stacks_add_up_to_the_run(result):
    lines = dict(line.rsplit(" ", 1) for line in export(result, "folded").splitlines())
    wall = value(result, "SELECT wall_ns FROM run") / 1000
    assert sum(map(int, lines.values())) == approx(wall, rel=0.01)
    assert int(lines["teller;post_transfer"]) > 0.75 * wall


def test_markdown_has_no_markup_of_the_targets(result):
    title, *rest = export(result, "markdown").splitlines()
    assert not set(re.sub(r"\\.", "", title[3:])) & set("<>[]`@|")
    assert any(line.startswith("1. ledger\\_lock holds up") for line in rest)


def test_any_table(result, tmp_path):
    rows = list(csv.DictReader(export(result, "csv").splitlines()))
    assert len(rows) == value(result, "SELECT count(*) FROM waits")
    assert len(json.loads(export(result, "json", "--table", "threads"))) == 11
    assert (
        tautline("export", result, "-f", "csv", "--table", "run; --", check=False).returncode == 2
    )


def test_no_file_is_replaced(result):
    before = result.read_bytes()
    assert tautline("export", result, "-f", "folded", "-o", result, check=False).returncode == 1
    assert result.read_bytes() == before
