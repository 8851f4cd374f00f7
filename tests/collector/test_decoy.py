"""The main job: name the lock that bounds the run, not the one with the most waiting."""

import pytest
from driver import build, line_of, query, record, tautline, value

DECOY = "decoy.c"


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("layout", ["-fPIE -pie", "-fno-PIE -no-pie"])
def test_the_right_lock_and_its_lines(tmp_path, compiler, level, layout):
    result = record(tmp_path, build(DECOY, level, *layout.split(), compiler=compiler))
    wall = value(result, "SELECT wall_ns FROM run")
    objects = {row["name"]: row for row in query(result, "SELECT * FROM objects")}
    ledger, log = objects["ledger_lock"], objects["log_lock"]
    assert log["wait_ns"] > 2 * ledger["wait_ns"]
    assert ledger["impact_ns"] > 0.75 * wall and log["impact_ns"] < 0.02 * wall
    assert ledger["created_line"] == line_of(DECOY, "INIT LINE")
    assert log["created_line"] == line_of(DECOY, "DEFINITION LINE")
    assert query(
        result, f"SELECT DISTINCT line, waker_line FROM waits WHERE object_id = {ledger['id']}"
    ) == [{"line": line_of(DECOY, "WAIT LINE"), "waker_line": line_of(DECOY, "SIGNAL LINE")}]
    assert query(
        result, "SELECT created_line FROM threads WHERE entry_function = 'teller'"
    ) == 2 * [{"created_line": line_of(DECOY, "CREATE LINE")}]
    assert value(result, "SELECT sum(end_ns - start_ns) FROM critical_path") == wall


def test_record_and_report_say_it_in_words(tmp_path):
    said = tautline("record", build(DECOY), cwd=tmp_path).stderr
    report = tautline("report", tmp_path / "decoy.tautline").stdout
    for text in said, report:
        assert "ledger_lock bounds the run" in text
        assert f"decoy.c:{line_of(DECOY, 'SIGNAL LINE')}" in text
    assert "decoy.tautline" in said
