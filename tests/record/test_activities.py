"""Launchers, redirections, modules, levels and saved activities, through the command."""

import os
import shlex
import shutil
import subprocess

import pytest
from driver import build, line_of, query, record, tautline, value
from live import diagnostics, lock_waits, read_until, recorder_on_terminal

AWKWARD_NAMES = [
    b"a b",
    b'it\'s "x"',
    b"$(touch ran) `touch ran`",
    b"new\nline\n",
    b"-n",
    b"\xe9\r",
]


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def of_interest(result):
    rows = query(result, "select path from modules where of_interest")
    return {os.path.basename(row["path"]) for row in rows}


def write_script(path, text):
    path.write_text(text)
    path.chmod(0o755)


def test_the_classic_journey(tmp_path):
    shutil.copy(build("record/echo.c"), "myProgram")
    data = bytes(range(256)) * 3
    (tmp_path / "in").write_bytes(data)
    write_script(tmp_path / "run.sh", "#!/bin/sh\nsleep 0.01\n./myProgram < in > out\n")
    result = record(tmp_path, "./myProgram", options=["--launcher", "./run.sh"])
    assert (tmp_path / "out").read_bytes() == data
    assert of_interest(result) == {"myProgram"} and lock_waits(result) == 3
    files = query(result, "select distinct file from waits where file is not null")
    assert {os.path.basename(row["file"]) for row in files} == {"handover.h"}
    roles = query(result, "select program from processes where not launcher")
    assert [os.path.basename(row["program"]) for row in roles] == ["myProgram"]


def test_a_launcher_can_be_a_command_and_be_of_interest(tmp_path):
    echo = build("record/echo.c")
    options = ["--launcher", f"env -i {shlex.quote(str(echo))}", "--launcher-of-interest"]
    result = record(tmp_path, echo, options=options, input="\n")
    assert of_interest(result) == {"echo", "env"} and lock_waits(result) == 1


def test_a_launcher_that_never_starts_the_application_is_diagnosed(tmp_path):
    result = record(tmp_path, build("record/echo.c"), options=["--launcher", "true"])
    assert "never seen to run" in diagnostics(result)


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_any_name_stays_text_in_wrappers_and_activities(name):
    os.symlink(shutil.which("cat"), name + b" program")
    with open(name + b" in", "wb") as file:
        file.write(b"input ")
    with open(name + b" argument", "wb") as file:
        file.write(b"argument")
    options = [b"--stdin=" + name + b" in", b"--stdout=" + name, "--append-stdout"]
    command = ["--", b"./" + name + b" program", "--", "-", name + b" argument"]

    tautline("record", *options, *command)
    tautline("record", "--save-activity", "saved", *options, *command)
    tautline("record", "--activity", "saved")
    wrapper = tautline("record", "--print-wrapper", *options, *command).stdout
    subprocess.run(["sh", "-c", wrapper, "sh", *command[2:]], check=True)

    with open(name, "rb") as file:
        assert file.read() == b"input argument" * 3
    assert not os.path.exists("ran")


@pytest.mark.parametrize(
    "options, out, err",
    [
        ("--stdout out --stderr err", "1\n3\n", "2\n"),
        ("--stdout out --stderr err --append-stderr", "1\n3\n", "old\n2\n"),
        ("--stdout out --stderr-to-stdout --append-stdout", "old\n1\n2\n3\n", "old\n"),
        ("--stdout out --stderr ./out", "1\n2\n3\n", "old\n"),
    ],
)
def test_outputs_are_replaced_appended_to_or_joined(tmp_path, options, out, err):
    for name in "out", "err":
        (tmp_path / name).write_text("old\n")
    tautline("record", *options.split(), "sh", "-c", "echo 1; echo 2 >&2; echo 3")
    assert ((tmp_path / "out").read_text(), (tmp_path / "err").read_text()) == (out, err)


@pytest.mark.parametrize("answer, status, content", [(b"\n", 125, "old\n"), (b"y\n", 0, "new\n")])
def test_a_terminal_is_asked_before_a_file_is_replaced(tmp_path, answer, status, content):
    (tmp_path / "out").write_text("old\n")
    with recorder_on_terminal("--stdout", "out", "echo", "new") as (process, terminal):
        read_until(terminal, "Replace")
        terminal.write(answer)
        assert process.wait(30) == status
    assert (tmp_path / "out").read_text() == content


def test_paths_are_taken_from_where_the_command_is_typed(tmp_path):
    (tmp_path / "work").mkdir()
    write_script(tmp_path / "show", '#!/bin/sh\necho "$(pwd) $GREETING"\n')
    tautline("record", "--cwd", "work", "--env", "GREETING=a=b c", "--stdout", "out", "./show")
    assert (tmp_path / "out").read_text() == f"{tmp_path}/work a=b c\n"
    assert (tmp_path / "show.tautline").exists()


def record_plugin(folder, *options):
    shutil.copy(build("record/plugin.c", "-shared", "-fPIC"), "libplugin.so.1")
    return record(folder, build("record/echo.c"), "./libplugin.so.1", options=options, input="\n")


PLUGIN_WAIT = "from waits join objects o on o.id = object_id where o.name = 'plugin_semaphore'"


def test_a_plugin_is_of_interest_until_it_is_removed(tmp_path):
    result = record_plugin(tmp_path)
    assert of_interest(result) == {"echo", "libplugin.so.1"}
    assert value(result, f"select function {PLUGIN_WAIT}") == "run_plugin"

    result = record_plugin(tmp_path, "--exclude-module", "./libplugin.so.1", "--module", "libc.so")
    assert of_interest(result) == {"echo", "libc.so.6"}
    assert value(result, f"select line {PLUGIN_WAIT}") == line_of("record/echo.c", "PLUGIN LINE")


def test_a_module_that_never_loads_is_a_diagnostic(tmp_path):
    result = record(tmp_path, "true", options=["--module", "plugins/absent.so"])
    assert "“plugins/absent.so” was never loaded" in diagnostics(result)


def test_a_lowered_module_loses_its_waits_and_no_others(tmp_path):
    result = record_plugin(tmp_path, "--level", "libplugin=modules")
    assert value(result, f"select count(*) {PLUGIN_WAIT}") == 0 and lock_waits(result) == 1
    assert "less accurate" in diagnostics(result)


def test_preferences_give_the_levels_unless_the_activity_does(tmp_path, private_home):
    (private_home / "config/tautline").mkdir(parents=True)
    (private_home / "config/tautline/settings.ini").write_text("[Levels]\nuser=modules\nsystem=all")

    def levels(result):
        rows = query(result, "select distinct of_interest, level from modules")
        return {bool(row["of_interest"]): row["level"] for row in rows}

    preferred = record(tmp_path, build("record/echo.c"), input="\n")
    assert levels(preferred) == {True: "modules", False: "all"} and lock_waits(preferred) == 0
    given = record(tmp_path, build("record/echo.c"), options=["--level", "api"], input="\n")
    assert levels(given) == {True: "api", False: "api"} and lock_waits(given) == 1


def test_sources_are_embedded_only_on_request(tmp_path):
    sql = "select count(text) from sources"
    assert value(record_plugin(tmp_path), sql) == 0
    assert value(record_plugin(tmp_path, "--embed-sources"), sql) > 0


def test_an_activity_moves_with_its_project(tmp_path):
    (tmp_path / "project/profiles").mkdir(parents=True)
    write_script(tmp_path / "project/show", '#!/bin/sh\ncat - data; echo "$A $1"\n')
    (tmp_path / "project/data").write_text("data\n")
    options = ["--save-activity", "profiles/p", "--stdin", "data", "--env", "A=1"]
    tautline("record", *options, "./show", "x y", cwd="project")
    assert str(tmp_path) not in (tmp_path / "project/profiles/p").read_text()
    known = tautline("record", "--activity", "project/profiles/p")
    assert "new or has changed" not in known.stderr

    os.rename("project", "moved")
    done = tautline("record", "--activity", "moved/profiles/p", "--env", "A=2")
    assert done.stdout == "data\ndata\n2 x y\n"
    assert f"{tmp_path}/moved/show 'x y'" in done.stderr.splitlines()[0]


def test_a_terminal_is_asked_once_about_an_activity_from_elsewhere(tmp_path):
    (tmp_path / "found").write_text("program=touch\narguments=ran\n")
    for answer, status in (b"n\n", 125), (b"y\n", 0):
        with recorder_on_terminal("--activity", "found") as (process, terminal):
            assert "touch ran" in read_until(terminal, "Run it?")
            assert not os.path.exists("ran")
            terminal.write(answer)
            assert process.wait(30) == status
    with recorder_on_terminal("--activity", "found") as (process, terminal):
        assert process.wait(30) == 0
