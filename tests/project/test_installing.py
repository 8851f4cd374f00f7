"""An installed Tautline needs nothing of the checkout or the build folder."""

import subprocess

from driver import BUILD, ROOT


def test_it_works_wherever_it_is_put(tmp_path):
    staged = tmp_path / "staged"
    install = "meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir", staged
    subprocess.run(install, check=True)
    (command,) = staged.rglob("bin/tautline")
    prefix = command.parents[1].rename(tmp_path / "my prefix")
    (example,) = prefix.rglob("ledger")

    def run(*words):
        options = {"cwd": tmp_path, "capture_output": True, "text": True, "check": True}
        return subprocess.run([prefix / "bin" / "tautline", *words], **options).stdout

    run("record", example)
    assert run("report", "ledger.tautline").startswith("ledger_lock bounds the run")
    assert str(ROOT) not in run("record", "cat", "/proc/self/maps")
    for program in prefix / "bin" / "tautline", *prefix.rglob("tautline-window"):
        needs = subprocess.run(["ldd", program], capture_output=True, text=True).stdout
        assert str(BUILD) not in needs and ("libgtk" in needs) == ("window" in program.name)
