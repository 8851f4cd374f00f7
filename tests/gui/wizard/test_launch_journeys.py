"""Launching from the window, with a real pointer and keys."""

import shutil

from driver import build, line_of, query

SOURCE = "wizard/filter.c"


def only_result(window, home):
    window.find("Timeline")
    (result,) = home.rglob("*.tautline")
    return result


def test_typing_a_program_and_enter(start_window, private_home):
    window = start_window()
    window.keys("ctrl+n")
    window.find("Program", role="text box")
    window.type(f"{build(SOURCE)} libz.so.1")
    window.keys("Return")
    waits = query(only_result(window, private_home), "SELECT line FROM waits")
    assert {"line": line_of(SOURCE, "WAIT LINE")} in waits


def test_classic_journey(start_window, private_home, tmp_path):
    shutil.copy(build(SOURCE), tmp_path / "myProgram")
    data = bytes(range(256)) * 100
    (tmp_path / "in").write_bytes(data)
    (tmp_path / "run.sh").write_text("#!/bin/sh\n./myProgram < in > out\n")
    (tmp_path / "run.sh").chmod(0o755)

    window = start_window()
    window.click("New Activity", part=True, role="button")
    window.click("Program", role="text box")
    window.type("./myProgram")
    window.click("Modify default configuration", role="label")
    window.click("Next", role="button")
    assert window.find("myProgram", role="checkbox").has("checked")
    window.click("Next", role="button")
    window.click("Launch", role="text box")
    window.type("./run.sh")
    window.find("./myProgram < in > out", part=True)
    assert not window.find("Add to Modules of Interest", role="switch").has("checked")
    window.click("Record", role="button")

    result = only_result(window, private_home)
    assert (tmp_path / "out").read_bytes() == data.upper()
    lines = query(result, "SELECT file, line FROM waits WHERE file IS NOT NULL")
    assert all(row["file"].endswith(SOURCE) for row in lines)
    assert line_of(SOURCE, "WAIT LINE") in [row["line"] for row in lines]
    of_interest = query(result, "SELECT path FROM modules WHERE of_interest")
    assert of_interest == [{"path": str(tmp_path / "myProgram")}]


def test_every_control_is_named(start_window):
    window = start_window()
    window.keys("ctrl+n")
    window.find("Program", role="text box")
    window.type("true")
    window.keys("alt+d")
    roles = {"button", "switch", "checkbox", "text box", "spin button", "combo box"}
    for mark in "Analysis", "libc.so.6", "Redirection", "Timing", "Command Line":
        window.find(mark)
        wizard = window.children[-1]
        names = [each.name for each in wizard.all() if each.role in roles]
        # GTK falls back on the name of a class.
        assert names and all(name and "Gtk" not in name and "Adw" not in name for name in names)
        window.keys("alt+n")
