"""Fixtures for the tests that use the window with a real pointer and keys."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))

from desktop import desktop  # noqa: E402
from harness import Window  # noqa: E402


@pytest.fixture(scope="session")
def private_desktop():
    with desktop() as variables:
        yield variables


@pytest.fixture
def start_window(private_desktop, tmp_path, tmp_path_factory):
    """Starts `tautline view ARGUMENT...` in tmp_path. A GTK warning ends it and fails the test."""
    windows = []

    def start(*arguments, **options):
        log = tmp_path_factory.mktemp("window") / "stderr"
        windows.append(Window(private_desktop, arguments, log, **{"cwd": tmp_path, **options}))
        return windows[-1]

    yield start
    statuses = [window.process.poll() for window in windows]
    for window in windows:
        window.end()
    assert not any(statuses), [window.log.read_text() for window in windows]
