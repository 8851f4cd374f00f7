"""Fixtures for the tests that drive the built programs, and TAP output for Meson."""

import subprocess
import sys
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol

sys.path.insert(0, str(Path(__file__).parent / "support"))

from driver import BUILD  # noqa: E402


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keeps each test away from the user's settings, caches, display and symbol servers."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    for name in "CONFIG", "CACHE", "DATA", "STATE":
        monkeypatch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
    for name in "DISPLAY", "WAYLAND_DISPLAY", "DEBUGINFOD_URLS":
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation that has been moved, to a path with a space in it."""
    staged = tmp_path_factory.mktemp("installed")
    install = "meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir", staged
    subprocess.run(install, check=True)
    (command,) = staged.rglob("bin/tautline")
    return command.parents[1].rename(staged / "my prefix")


# What these expect rests on how a subject was scheduled or sampled.
SCHEDULED = {"test_findings", "test_samples", "test_servers", "test_what_if"}


def may_be_a_stall(report):
    """Never for a crash, a wrong exit status or a wrong output."""
    if not report.failed or not hasattr(report.longrepr, "reprcrash"):
        return False
    crash = report.longrepr.reprcrash
    scheduled = Path(crash.path).stem in SCHEDULED and "returncode" not in crash.message
    return "±" in crash.message or (scheduled and "assert" in crash.message)


def pytest_runtest_protocol(item, nextitem):
    """A shared host can stall a subject for longer than a planted time's tolerance. So a test that
    may have failed by that has two more tries: the last with all its fixtures anew."""
    item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    for following in nextitem, None, nextitem:
        reports = runtestprotocol(item, log=False, nextitem=following)
        if not any(map(may_be_a_stall, reports)):
            break
        print(f"{item.nodeid} failed, perhaps by a stall", file=sys.stderr)
    for report in reports:
        item.ihook.pytest_runtest_logreport(report=report)
    item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
    return True


class Tap:
    """Reports each test on a line of its own. A skipped test counts as failed."""

    def __init__(self):
        self.count = 0

    def report(self, report):
        self.count += 1
        name = report.nodeid.split("::")[-1].replace("#", "")
        print(f"{'ok' if report.passed else 'not ok'} {self.count} {name}", flush=True)
        if not report.passed:
            print(report.longreprtext, report.capstdout, report.capstderr, file=sys.stderr)

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            self.report(report)

    def pytest_collectreport(self, report):
        if not report.passed:
            self.report(report)

    def pytest_unconfigure(self):
        print(f"1..{self.count}")


def pytest_addoption(parser):
    parser.addoption("--tap", action="store_true", help="report in TAP")


@pytest.hookimpl(trylast=True)
def pytest_configure(config):
    if config.getoption("tap"):
        config.pluginmanager.unregister(name="terminalreporter")
        config.pluginmanager.register(Tap())
