#!/usr/bin/python3
"""A private desktop: an X server and a session bus that nothing else uses.

As a program, it runs its arguments there:  desktop.py PROGRAM [ARG...]
"""

import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

# No services: a test must not start the machine's portals, file managers or search daemons.
BUS = """<busconfig><type>session</type><listen>unix:dir={}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""
SETTINGS = """[Settings]
gtk-enable-animations=false
gtk-cursor-blink=false
gtk-font-name=Cantarell 11
gtk-icon-theme-name=Adwaita
gtk-hint-font-metrics=true
"""


@contextlib.contextmanager
def server(*command, env=None):
    """Runs a server for as long as the context lasts, and gives its output."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True, "env": env}
    with subprocess.Popen(command, **options) as process:
        try:
            yield process.stdout
        finally:
            process.terminate()


@contextlib.contextmanager
def desktop(size="1920x1200"):
    """Gives the environment variables that put a program on a new desktop."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="desktop-")))
        (folder / "bus.conf").write_text(BUS.format(folder))
        (folder / "gtk-4.0").mkdir()
        (folder / "gtk-4.0" / "settings.ini").write_text(SETTINGS)
        xvfb = f"Xvfb -displayfd 1 -noreset -nolisten tcp -dpi 96 -screen 0 {size}x24".split()
        display = stack.enter_context(server(*xvfb)).readline().strip()
        daemon = ["dbus-daemon", f"--config-file={folder}/bus.conf", "--print-address"]
        bus = stack.enter_context(server(*daemon)).readline().strip()
        assert display and bus, "Xvfb or dbus-daemon did not start"
        variables = {
            "DISPLAY": f":{display}",
            "DBUS_SESSION_BUS_ADDRESS": bus,
            "AT_SPI_BUS_ADDRESS": bus,
            "XDG_CONFIG_DIRS": str(folder),
            "XDG_RUNTIME_DIR": str(folder),
            "GDK_BACKEND": "x11",
            "GDK_DEBUG": "gl-disable",
            "GSK_RENDERER": "cairo",
            "GSETTINGS_BACKEND": "memory",
            "GIO_USE_VFS": "local",
            "ADW_DISABLE_PORTAL": "1",
            "G_DEBUG": "fatal-warnings",
        }
        stack.enter_context(server("/usr/libexec/at-spi2-registryd", env=variables))
        wait = "gdbus wait --session --timeout 30 org.a11y.atspi.Registry".split()
        subprocess.run(wait, env={**os.environ, **variables}, check=True)
        yield variables


def main():
    with desktop() as variables, tempfile.TemporaryDirectory(prefix="home-") as home:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("XDG_")}
        environment = {**inherited, **variables, "HOME": home, "GTK_A11Y": "none"}
        # GTK and fontconfig keep their caches until exit.
        environment["ASAN_OPTIONS"] = environment.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
        return subprocess.run(sys.argv[1:], env=environment).returncode


if __name__ == "__main__":
    sys.exit(main())
