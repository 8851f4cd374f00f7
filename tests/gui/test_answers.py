"""Findings, What If, regions, spans, samples, comparison and hangs, in the window."""

from driver import build, line_of, record, wait_until
from harness import RIGHT


def source_lines(window):
    return [view.caret_line for view in window.all(role="text box")]


def test_what_if_from_an_objects_menu(start_window, tmp_path):
    window = start_window(record(tmp_path, build("decoy.c")))
    window.find("ledger_lock holds up the run", part=True)
    window.click("Profile", role="tab")
    window.find("ledger_lock", role="row", part=True).click(RIGHT)
    window.choose("What If…")
    window.find("The run takes", part=True)
    window.click("Remove ledger_lock", role="switch")
    window.find("times as fast", part=True)
    window.find("bounded by log_lock", part=True)
    window.click("Remove ledger_lock", role="switch")
    window.find("Speed up what is done under ledger_lock", role="slider").click(across=0.6)
    window.find("bounded by log_lock", part=True)
    window.find("Predicted Speed-up, by Processors", role="image")


def test_a_region_leads_to_its_directive(start_window, tmp_path):
    source = "openmp/planted.c"
    window = start_window(record(tmp_path, build(source, "-fopenmp")))
    line = line_of(source, "MEETING")
    window.click("Regions", role="tab")
    window.find("Barriers: 1", role="image", part=True)
    window.click(f"planted.c:{line}", role="label")
    wait_until(lambda: source_lines(window) == [line], "the directive")


def test_a_slow_frame_leads_to_its_path(start_window, tmp_path):
    window = start_window(record(tmp_path, build("server.c"), "frames"))
    window.click("Spans", role="tab")
    window.find(f"server.c:{line_of('server.c', 'HITCH')}", role="label")
    window.click(f"frame at server.c:{line_of('server.c', 'VSYNC')}", role="label")
    window.find("Every view shows the critical path to", part=True)


def test_a_deadlock_is_explained_while_it_lasts(start_window):
    window = start_window()
    window.keys("ctrl+n")
    window.find("Program", role="text box")
    window.type(f"{build('faults.c', '-fopenmp')} deadlock")
    window.keys("Return")
    try:
        window.find("Deadlock. run", part=True)
    finally:
        window.click("Stop", role="label")
    window.find("The program hangs", part=True)
