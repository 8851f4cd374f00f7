"""An installed Tautline needs nothing of the checkout, and its files pass their validators."""

import os
import signal
import subprocess

import pytest
from driver import BUILD, ROOT, build, line_of, query, tautline, value, wait_until

APP = "org.tautline.Tautline"


def run(*words, **options):
    done = subprocess.run(words, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def test_it_works_wherever_it_is_put(prefix, tmp_path):
    command, (example,) = prefix / "bin/tautline", prefix.rglob("ledger")
    run(command, "record", example, cwd=tmp_path)
    assert run(command, "report", tmp_path / "ledger.tautline").stdout.startswith(
        "ledger_lock bounds the run"
    )
    assert value(tmp_path / "ledger.tautline", "SELECT path FROM sources").startswith(str(prefix))
    assert str(ROOT) not in run(command, "record", "cat", "/proc/self/maps", cwd=tmp_path).stdout
    for program in command, *prefix.rglob("tautline-window"):
        needs = run("ldd", program).stdout
        assert str(BUILD) not in needs and ("libgtk" in needs) == ("window" in program.name)


def test_the_desktops_files_are_valid(prefix, tmp_path):
    share = prefix / "share"
    assert run("desktop-file-validate", share / f"applications/{APP}.desktop").stdout == ""
    run("glib-compile-schemas", "--strict", "--dry-run", share / "glib-2.0/schemas")
    run("cp", "-r", share / "mime", tmp_path)
    run("update-mime-database", tmp_path / "mime")
    assert "application/x-tautline:*.tautline" in (tmp_path / "mime/globs2").read_text()
    icons = list(share.glob(f"icons/hicolor/*/apps/{APP}*.svg"))
    assert len(icons) == 2 and run("xmllint", "--noout", *icons)

    validate = ["appstreamcli", "validate", "--no-net", share / f"metainfo/{APP}.metainfo.xml"]
    said = subprocess.run(validate, capture_output=True, text=True).stdout
    # The project has no address of its own to give.
    complaints = [line for line in said.splitlines() if line.startswith(("E:", "W:"))]
    assert "Validation" in said and all("url-homepage-missing" in line for line in complaints)


def test_each_command_has_a_man_page(prefix):
    commands = [
        line.split()[0]
        for line in tautline("--help").stdout.split("Commands:\n")[1].split("\n\n")[0].splitlines()
    ]
    for name in "tautline", *(f"tautline-{command}" for command in commands):
        done = run("man", "--warnings", "-l", prefix / f"share/man/man1/{name}.1")
        assert done.stderr == "" and done.stdout.startswith(name.upper() + "(1)")
        assert f"NAME\n       {name} " in done.stdout
        assert f"SYNOPSIS\n       {name.replace('-', ' ')} " in done.stdout


@pytest.mark.parametrize("typed, wanted", [("wh", "whatif"), ("record --keep-l", "--keep-last")])
def test_completion(prefix, monkeypatch, typed, wanted):
    monkeypatch.setenv("PATH", f"{prefix}/bin:{os.environ['PATH']}")
    words = ["tautline", *typed.split()]
    bash = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
    bash += '_tautline "$1"; echo $COMPREPLY'
    assert (
        run(
            "bash", "-c", bash, prefix / "share/bash-completion/completions/tautline", *words
        ).stdout
        == wanted + "\n"
    )
    zsh = 'words=("${@:2}"); CURRENT=$#words; PREFIX=$words[-1]; '
    zsh += "_describe() { print -l -- ${(P)2} }; () { source $1 } $1"
    assert (
        f"\n{wanted}:"
        in run(
            "zsh", "-c", zsh, "zsh", prefix / "share/zsh/site-functions/_tautline", *words
        ).stdout
    )


def test_the_manual_links_its_pages(prefix):
    pages = {page.stem for page in prefix.glob("share/doc/tautline/*.html")}
    assert pages == {"index", *(page.stem for page in ROOT.glob("docs/*.md"))}
    index = (prefix / "share/doc/tautline/index.html").read_text()
    assert all(f'href="{page}.html"' in index for page in pages) and 'src="summary.png"' in index


def test_the_bundle_in_a_bare_container(tmp_path):
    """As process 1 in a root with only the program and its libc, ended as by `docker stop`."""
    root, program = tmp_path / "root", build("server.c")
    (root / "out").mkdir(parents=True)
    run(ROOT / "scripts/bundle", root / "tautline", BUILD)
    libraries = [word for word in run("ldd", program).stdout.split() if word.startswith("/")]
    run("cp", "--parents", *libraries, root)
    run("cp", program, root)
    container = ["bwrap", "--bind", root, "/", *"--proc /proc --dev /dev --tmpfs /tmp".split()]
    container += f"--size {64 << 20} --tmpfs /dev/shm".split()
    container += "--unshare-all --as-pid-1 --die-with-parent --clearenv".split()
    command = ["/tautline/tautline", "record", "-o", "/out/r.tautline", "--", "/server", "requests"]
    with subprocess.Popen([*container, *command], stderr=subprocess.PIPE, text=True) as outer:
        try:
            children = f"/proc/{outer.pid}/task/{outer.pid}/children"
            first = int(wait_until(lambda: open(children).read(), "the container"))
            wait_until(lambda: any(s.stat().st_size > 2e5 for s in root.rglob("spool")), "events")
            assert first > 1
            os.kill(first, signal.SIGTERM)
            assert outer.wait(30) == 128 + signal.SIGTERM, outer.stderr.read()
        finally:
            outer.kill()
    result = (root / "out/r.tautline").rename(tmp_path / "r.tautline")
    run("rm", "-r", root)
    assert {"line": line_of("server.c", "REQUEST WAITS")} in query(result, "SELECT line FROM waits")
