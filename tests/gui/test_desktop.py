"""The window's place on the desktop: its language, its help, and a Flatpak sandbox."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from desktop import server
from driver import BUILD, ROOT, build, line_of, query, wait_until
from languages import speak, unmarked

SPAWN = Path(__file__).with_name("flatpak_spawn.py")
# An empty label goes by the name of its class.
TOOLKITS_OWN = {"GtkLabel", "GtkInscription", "Tautline"}


def test_the_windows_text_is_all_extracted(start_window, prefix, tmp_path, monkeypatch):
    speak(monkeypatch, tmp_path, "pseudo", prefix)
    command = [prefix / "bin/tautline"]
    subprocess.run([*command, "record", *prefix.rglob("ledger")], cwd=tmp_path, check=True)
    window = start_window("ledger.tautline", command=command)
    seen = set()
    for keys, sign in [
        ("ctrl+1", "bounds the run"),
        ("ctrl+2", "Total"),
        ("ctrl+3", "Threads"),
        ("ctrl+4", "Signal"),
        ("ctrl+5", "Processors"),
        ("ctrl+n", "Program"),
    ]:
        window.find(role="tab")
        window.keys(keys)
        window.find(sign, part=True)
        seen |= {word for label in window.all(role="label") for word in unmarked(label.name)}
    assert seen - TOOLKITS_OWN == set()


def test_f1_opens_the_manual(start_window, private_home, tmp_path):
    applications = private_home / "data/applications"
    applications.mkdir(parents=True)
    (applications / "browser.desktop").write_text(
        f"[Desktop Entry]\nType=Application\nName=Browser\nExec=cp %f {tmp_path}/opened\n"
    )
    (applications / "mimeapps.list").write_text(
        "[Default Applications]\ntext/html=browser.desktop\n"
    )
    window = start_window()
    window.find("New Activity", part=True)
    window.keys("F1")
    wait_until(
        lambda: (tmp_path / "opened").exists() and "<h1" in (tmp_path / "opened").read_text(),
        "the manual",
    )


@pytest.fixture
def sandbox(prefix, tmp_path, private_home, private_desktop):
    """The words that start Tautline in a sandbox. Only the host has /usr/local/bin/filter and its
    source; the sandbox has them under /run/host, as Flatpak does."""
    local, app = tmp_path / "local", tmp_path / "app"
    (local / "bin").mkdir(parents=True)
    shutil.copy(ROOT / "tests/subjects/wizard/filter.c", local)
    shutil.copy(
        build("wizard/filter.c", f"-fdebug-prefix-map={ROOT}/tests/subjects/wizard=/usr/local"),
        local / "bin",
    )
    shutil.copytree(prefix, app)
    subprocess.run([ROOT / "scripts/bundle", app / "host", BUILD], check=True)
    (tmp_path / "info").write_text(f"[Instance]\napp-path={app}\n")
    shutil.copy(SPAWN, app / "bin/flatpak-spawn")

    host = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--bind", local, "/usr/local"]
    host += ["--setenv", "PATH", "/usr/local/bin:/usr/bin"]
    words = ["bwrap", "--die-with-parent", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
    for top in "usr", "etc", "bin", "lib", "lib64":
        words += [
            "--ro-bind-try",
            f"/{top}",
            f"/{top}",
            "--ro-bind-try",
            f"/{top}",
            f"/run/host/{top}",
        ]
    words += ["--tmpfs", "/usr/local", "--ro-bind", local, "/run/host/usr/local"]
    words += ["--ro-bind", app, "/app", "--ro-bind", tmp_path / "info", "/.flatpak-info"]
    for shared in tmp_path, private_home, "/tmp/.X11-unix", private_desktop["XDG_RUNTIME_DIR"]:
        words += ["--bind", shared, shared]
    words += [
        "--setenv",
        "PATH",
        "/app/bin:/usr/local/bin:/usr/bin",
        "--setenv",
        "PORTAL",
        private_home / "portal",
    ]
    words += ["--setenv", "HOST_XDG_DATA_HOME", os.environ["XDG_DATA_HOME"]]
    with server(*host, sys.executable, SPAWN, "--serve", private_home / "portal") as output:
        output.readline()
        yield [*words, "tautline"]


def test_the_command_in_a_sandbox_records_on_the_host(sandbox, tmp_path):
    subprocess.run(
        [*sandbox, "record", "--", "/usr/local/bin/filter"],
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        check=True,
    )
    wanted = {"file": "/usr/local/filter.c", "line": line_of("wizard/filter.c", "WAIT LINE")}
    assert wanted in query(tmp_path / "filter.tautline", "SELECT file, line FROM waits")


def test_the_window_in_a_sandbox_finds_the_hosts_program_and_source(start_window, sandbox):
    window = start_window(command=sandbox)
    window.keys("ctrl+n")
    window.find("Program", role="text box")
    window.type("filter")
    window.keys("Return")
    window.click("Source", role="tab")
    wait_until(
        lambda: any("WAIT LINE" in view.text for view in window.all(role="text box")), "the source"
    )


def test_the_manifest_asks_for_little_and_pins_its_sources():
    manifest = yaml.safe_load((ROOT / "flatpak/org.tautline.Tautline.yml").read_text())
    assert {word.split("=")[0] for word in manifest["finish-args"]} == {
        "--socket",
        "--share",
        "--filesystem",
        "--talk-name",
    }
    assert "--share=network" not in manifest["finish-args"]
    archives = [
        source for module in manifest["modules"] for source in module["sources"] if "url" in source
    ]
    assert archives and all(len(source["sha256"]) == 64 for source in archives)
