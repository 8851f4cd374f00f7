"""query, modules and view, and the manners that all commands share, on a real recording."""

import csv
import io
import json
import os
import re
import shutil
import sqlite3
import subprocess

import pytest
from driver import ROOT, TAUTLINE, build, line_of, query, record, tautline, value

HOSTILE = b'=A1\x1b[2J\xff",\n'
LOCK_WAIT = "FROM waits JOIN objects ON id = object_id WHERE name = 'gate_lock'"
READERS = [["query", "SELECT 1"], ["modules"], ["report"], ["resolve"], ["view"]]


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    library = build("store/gate.c", "-shared", "-fPIC")
    return record(tmp_path_factory.mktemp("run"), build("store/visitor.c", library), HOSTILE)


@pytest.fixture
def result(recorded, tmp_path):
    return shutil.copy(recorded, tmp_path / "my résult?.tautline")


def complaint(*args, status=1, **options):
    """The one line with which the command fails."""
    done = tautline(*args, check=False, **options)
    assert (done.returncode, done.stdout) == (status, "")
    (line,) = done.stderr.splitlines()
    assert line.startswith("tautline: ")
    return line


def edit(result, sql):
    subprocess.run(["sqlite3", result, sql], check=True)


def test_help_lists_each_command_and_each_has_help_and_docs():
    commands = re.findall(r"^  (\w+)  ", tautline("--help").stdout, re.M)
    assert {"record", "report", "query", "view", "modules"} <= set(commands)
    for command in commands:
        assert f"tautline {command} " in tautline("help", command).stdout
        assert f"[`{command}`]" in (ROOT / "docs/commands.md").read_text()
    assert re.fullmatch(r"tautline \d+\.\d+\.\d+\n", tautline("--version").stdout)


@pytest.mark.parametrize(
    "args, words",
    [
        (["frob\x1b"], "frob\\x1b"),
        (["query", "x"], "tautline query FILE SQL"),
        (["query", "x", "SELECT", "1"], "Too many"),
        (["query", "x", "y", "--frob"], "--frob"),
        (["query", "x", "y", "--format", "xml"], "text, json or csv"),
    ],
)
def test_mistaken_command_lines(args, words):
    assert words in complaint(*args, status=2)


def test_stock_sqlite_reads_the_plain_tables(result):
    sql = """PRAGMA integrity_check; PRAGMA user_version;
        SELECT type, waits FROM objects WHERE name = 'gate_lock'"""
    done = subprocess.run(["sqlite3", result, sql], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["ok", "2", "mutex|1"]


def test_docs_explain_every_column(result):
    listed = re.findall(r"^  (\w+)  +\w+,", tautline("query", "--help").stdout, re.M)
    page = (ROOT / "docs/results.md").read_text()
    sections = dict(re.findall(r"^### `(\w+)`\n(.*?)(?=^##)", page, re.M | re.S))
    assert set(sections) == set(listed)
    for table, text in sections.items():
        explained = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\| (.*?) \|", text, re.M)))
        columns = [row["name"] for row in query(result, f"PRAGMA table_info({table})")]
        assert sorted(explained) == sorted(columns), table


def test_the_examples_in_the_docs_give_rows(result):
    examples = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/commands.md").read_text(), re.S)
    assert examples and all(query(result, sql) for sql in examples)


def test_names_stay_text(result):
    sql = "SELECT name FROM threads WHERE id = 2"
    assert value(result, sql) == HOSTILE.decode(errors="replace")
    assert tautline("query", result, sql).stdout == 'name\n=A1\\x1b[2J�",\\x0a\n'
    rows = csv.reader(io.StringIO(tautline("query", result, sql, "-f", "CSV").stdout))
    assert list(rows) == [["name"], ["'=A1\\x1b[2J�\",\n"]]


def test_every_kind_of_value(result):
    sql = "\ufeffSELECT 1 a, -2.5 a, x'00ff' b, 'é' c, NULL d, 1e999 e;\r\n-- done"
    done = tautline("query", result, sql, "--format=json", env={**os.environ, "LC_ALL": "C"})
    expected = {"a": 1, "a:1": -2.5, "b": "00ff", "c": "é", "d": None, "e": None}
    assert json.loads(done.stdout) == [expected]


@pytest.mark.parametrize(
    "sql, words",
    [
        ("DELETE FROM threads RETURNING id", "only read"),
        ("CREATE TEMP TABLE t(x)", "only read"),
        ("ATTACH 'other' AS other", "only read"),
        ("VACUUM INTO 'other'", "only read"),
        ("PRAGMA writable_schema = ON", "only read"),
        ("SELECT load_extension('other')", "not authorized"),
        ("SELECT 1; DROP TABLE run", "one statement"),
        ("SELECT 1;; SELECT 2", "one statement"),
        (" ", "empty"),
        ("SELECT * FROM wait", "--help"),
        ("SELECT abs(-9223372036854775807 - 1)", "overflow"),
    ],
)
def test_refused_queries(result, sql, words):
    before = result.read_bytes()
    assert words in complaint("query", result, sql, cwd=result.parent)
    assert result.read_bytes() == before and list(result.parent.iterdir()) == [result]


def test_the_files_own_views_are_not_run(result):
    edit(result, "CREATE VIEW mine AS SELECT 1")
    assert "prohibited" in complaint("query", result, "SELECT * FROM mine")


def test_a_sort_may_outgrow_memory(result):
    rows = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 9000)"
    assert value(result, f"{rows} SELECT count(DISTINCT printf('%01000d', i)) FROM n") == 9000


def test_an_endless_answer_streams_until_its_output_fails(result):
    sql = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"
    with open("/dev/full", "w") as full:
        command = [TAUTLINE, "query", result, sql]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, timeout=30)
    assert done.returncode == 1 and "Cannot write the output" in done.stderr


def make_foreign(path):
    path.unlink()
    sqlite3.connect(path).execute("CREATE TABLE run(x)").connection.close()


@pytest.mark.parametrize(
    "spoil, words",
    [
        (lambda path: path.unlink(), "No such file"),
        (lambda path: path.write_text(""), "is empty"),
        (lambda path: path.write_text("notes"), "not a Tautline result"),
        (make_foreign, "not a Tautline result"),
        (lambda path: path.unlink() or path.mkdir(), "folder"),
        (lambda path: path.unlink() or os.mkfifo(path), "pipe"),
        (lambda path: os.truncate(path, 9000), "end is missing"),
        (lambda path: edit(path, "PRAGMA user_version = 99"), "newer"),
    ],
    ids="missing empty text foreign folder pipe truncated newer".split(),
)
def test_what_is_no_result_gets_one_line(result, spoil, words):
    spoil(result)
    for command, *rest in READERS:
        line = complaint(command, result, *rest)
        assert words in line and result.name in line


def test_damaged_events_give_a_marked_partial_answer(result):
    edit(
        result,
        "UPDATE chunk_data SET data = x'00' "
        "WHERE id IN (SELECT data_id FROM chunks WHERE thread_id = 2)",
    )
    done = tautline(
        "query", result, "SELECT DISTINCT thread_id FROM waits", "-f", "csv", check=False
    )
    assert (done.returncode, done.stdout) == (1, "thread_id\n1\n") and "partial" in done.stderr


def test_modules_of_interest_move_the_user_frame(result):
    def of_interest(*changes):
        rows = json.loads(tautline("modules", result, *changes, "--format", "json").stdout)
        assert any("libc.so" in row["path"] for row in rows)
        return sorted(os.path.basename(row["path"]) for row in rows if row["of_interest"])

    inside = [{"function": "gate_pass", "line": line_of("store/gate.c", "LIBRARY LINE")}]
    outside = [{"function": "visit", "line": line_of("store/visitor.c", "WAIT LINE")}]
    sql = f"SELECT function, line {LOCK_WAIT}"
    assert (of_interest(), query(result, sql)) == (["gate", "visitor"], inside)
    assert (of_interest("--remove", "gate"), query(result, sql)) == (["visitor"], outside)
    assert (of_interest("--add", "gate"), query(result, sql)) == (["gate", "visitor"], inside)

    before = result.read_bytes()
    assert "no module “libz.so”" in complaint("modules", result, "-r", "gate", "-a", "libz.so")
    assert "both" in complaint("modules", result, "-r", "gate", "-a", "gate", status=2)
    assert result.read_bytes() == before and list(result.parent.iterdir()) == [result]


def test_view_without_a_display_or_a_window(result, tmp_path):
    assert re.search("no display|tautline-window", complaint("view", result))
    alone = shutil.copy(TAUTLINE, tmp_path)
    done = subprocess.run([alone, "view"], capture_output=True, text=True)
    assert done.returncode == 1 and "tautline-window" in done.stderr


@pytest.mark.parametrize("sample", sorted(ROOT.glob("tests/store/format-*.tautline")))
def test_a_result_of_each_format_opens_whole(sample):
    """Each is a recording of examples/ledger.c, made when its format was new."""
    assert tautline("report", sample).stdout.startswith("ledger_lock bounds the run")
    wall = value(sample, "SELECT wall_ns FROM run")
    assert value(sample, "SELECT sum(end_ns - start_ns) FROM critical_path") == wall
    stored = value(sample, "SELECT sum(waits) FROM objects")
    assert value(sample, "SELECT count(object_id) FROM waits") == stored > 100
    busiest = "SELECT id FROM objects ORDER BY waits DESC LIMIT 1"
    assert value(sample, f"SELECT count(*) FROM waits WHERE object_id = ({busiest})") > 100
    assert tautline("whatif", sample, "--remove", "ledger_lock").stderr == ""


def test_the_current_format_has_a_sample(result):
    (version,) = sqlite3.connect(result).execute("PRAGMA user_version").fetchone()
    assert (ROOT / f"tests/store/format-{version}.tautline").exists()
