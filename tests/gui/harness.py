"""Uses the window as a person would: sees it through AT-SPI, as a screen reader does, and works it
with a real pointer and keys. The product has no hooks for this.

    def test_something(start_window):
        window = start_window(result)
        window.click("Profile", role="tab")
        window.find("ledger_lock", part=True).click(RIGHT)
        window.choose("Creation Source View")
"""

import contextlib
import os
import subprocess
from collections import deque
from pathlib import Path

from driver import TAUTLINE, wait_until
from gi.repository import Gio, GLib

LEFT, MIDDLE, RIGHT, WHEEL_UP, WHEEL_DOWN = range(1, 6)
ROOT_PATH = "/org/a11y/atspi/accessible/root"
# Bits of AtspiStateType.
STATES = {
    "checked": 4,
    "focused": 12,
    "pressed": 20,
    "selected": 23,
    "sensitive": 24,
    "showing": 25,
}
WINDOW_COORDINATES = 1


def family(pid):
    """A process and its descendants, since a sandbox starts the window as one of those."""
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [pid, *(each for child in children for each in family(int(child)))]


class Widget:
    """One accessible object. Every attribute is read afresh."""

    def __init__(self, window, path):
        self.window, self.path = window, path

    def call(self, method, signature=None, *args):
        interface, name = method.rsplit(".", 1)
        if "." not in interface:
            interface = "org.a11y.atspi." + interface
        arguments = GLib.Variant(signature, args) if signature else None
        return self.window.bus.call_sync(
            self.window.bus_name, self.path, interface, name, arguments, None, 0, 30_000, None
        ).unpack()

    def get(self, interface, name):
        getter = "org.freedesktop.DBus.Properties.Get"
        return self.call(getter, "(ss)", "org.a11y.atspi." + interface, name)[0]

    @property
    def name(self):
        """GTK 4.8 names a button by its label twice, once with the mnemonic: "_Open Open"."""
        name = self.get("Accessible", "Name")
        once = name[(len(name) + 1) // 2 :].lstrip()
        twice = name.replace("_", "") == f"{once} {once}".replace("_", "")
        return once if twice else name

    @property
    def description(self):
        return self.get("Accessible", "Description")

    @property
    def role(self):
        return self.call("Accessible.GetRoleName")[0].removeprefix("toggle ")

    @property
    def text(self):
        """What an entry or a text view holds."""
        return self.call("Text.GetText", "(ii)", 0, self.get("Text", "CharacterCount"))[0]

    @property
    def caret_line(self):
        return self.text[: self.get("Text", "CaretOffset")].count("\n") + 1

    def has(self, state):
        return bool(self.call("Accessible.GetState")[0][0] >> STATES[state] & 1)

    @property
    def children(self):
        return [Widget(self.window, path) for _, path in self.call("Accessible.GetChildren")[0]]

    @property
    def parent(self):
        return Widget(self.window, self.get("Accessible", "Parent")[1])

    def descendants(self):
        """Depth first, in the newest window first. Those that vanish meanwhile are left out."""
        pending, seen = deque([self]), set()
        while pending:
            widget = pending.popleft()
            if widget.path in seen:  # newer GTKs list a stack's page under several parents
                continue
            seen.add(widget.path)
            try:
                children = widget.children
            except GLib.Error:
                continue
            yield widget
            pending.extendleft(children if widget.path == ROOT_PATH else reversed(children))

    def all(self, name=None, role=None, part=False):
        """Those on screen now, with this name (or with part, a name that holds it) and role."""
        for widget in self.descendants():
            try:
                if name is not None and not (name in widget.name if part else name == widget.name):
                    continue
                if role in (None, widget.role) and widget.path != ROOT_PATH and widget.shown:
                    yield widget
            except GLib.Error:
                continue

    def find(self, name=None, role=None, part=False):
        """The first such, once there is one."""

        def look():
            self.window.check()
            return next(self.all(name, role, part), None)

        return wait_until(look, f"a widget with name {name!r} and role {role!r}")

    @property
    def box(self):
        """x, y, width and height in its window."""
        return self.call("Component.GetExtents", "(u)", WINDOW_COORDINATES)[0]

    @property
    def shown(self):
        """The hidden pages of a stack are in the tree too. In GTK 4.8 they contain no point."""
        if not self.window.has_old_gtk:
            return self.has("showing")
        x, y, width, height = self.box
        middle = x + width // 2, y + height // 2
        return self.call("Component.Contains", "(iiu)", *middle, WINDOW_COORDINATES)[0]

    def point(self, across=0.5, down=0.5):
        """Moves the pointer to a fraction of its width and height."""
        self.window.xdotool("mousemove", *self.window.locate(self, across, down))

    def click(self, button=LEFT, across=0.5, down=0.5, count=1):
        self.point(across, down)
        self.window.xdotool("click", "--repeat", count, "--delay", 30, button)

    def drag(self, start, end, button=LEFT):
        """From one (across, down) to another."""
        self.point(*start)
        self.window.xdotool("mousedown", button)
        self.point((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
        self.point(*end)
        self.window.xdotool("mouseup", button)

    def dump(self, depth=0):
        """The tree, for writing a test or reading its failure."""
        line = "  " * depth + f"{self.role} {self.name!r}\n"
        if self.role in ("group", "widget", "image") or not (depth == 0 or self.shown):
            return "".join(child.dump(depth) for child in self.children if child.shown)
        return line + "".join(child.dump(depth + 1) for child in self.children)


class Window(Widget):
    """A running `tautline view`. As a widget it is the application, so it holds dialogs too."""

    def __init__(
        self,
        desktop,
        arguments,
        log,
        size=(1280, 800),
        environment=(),
        cwd=None,
        command=(TAUTLINE,),
    ):
        super().__init__(self, ROOT_PATH)
        self.environment = {**os.environ, **desktop, **dict(environment)}
        self.log = log
        flags = (
            Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT
            | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
        )
        self.bus = Gio.DBusConnection.new_for_address_sync(desktop["AT_SPI_BUS_ADDRESS"], flags)
        with log.open("w") as errors:
            self.process = subprocess.Popen(
                [*command, "view", *arguments], env=self.environment, stderr=errors, cwd=cwd
            )
        try:
            self.bus_name = wait_until(self.find_on_bus, "the window to start")
            self.has_old_gtk = self.get("Application", "Version").startswith("4.8.")
            self.resize(*size)
        except BaseException:
            self.end()
            raise

    def find_on_bus(self):
        self.check()
        # Only those that have registered: GLib warns of a call to a half-made connection.
        daemon = "org.freedesktop.DBus"
        registry = "org.a11y.atspi.Registry", ROOT_PATH, "org.a11y.atspi.Accessible"
        for name, _ in self.bus.call_sync(*registry, "GetChildren", None, None, 0, -1, None)[0]:
            self.bus_name = name
            try:
                pid = GLib.Variant("(s)", [name])
                ask = daemon, "/", daemon, "GetConnectionUnixProcessID", pid, None, 0, -1, None
                self.pid = self.bus.call_sync(*ask)[0]
                if self.pid in family(self.process.pid) and self.children:
                    return name
            except (GLib.Error, FileNotFoundError):
                continue
        return None

    def check(self):
        """Warnings are fatal, so one shows here."""
        assert self.process.poll() is None, f"the window has gone: {self.log.read_text()}"

    def end(self):
        self.process.terminate()
        self.process.wait()
        self.bus.close_sync()

    def xdotool(self, *args):
        command = ["xdotool", *map(str, args)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout

    def surfaces(self):
        """The X windows on screen as (id, x, y, width, height), from the bottom up."""
        found = []
        for each in self.xdotool("search", "--onlyvisible", "--class", "tautline").split():
            lines = self.xdotool("getwindowgeometry", "--shell", each).split()
            values = [int(line.split("=")[1]) for line in lines]
            if values and values[3] > 1:
                found.append(tuple(values[:5]))
        return found

    def locate(self, widget, across, down):
        """A point of a widget, on the screen."""
        top = widget
        while (above := top.parent).path != ROOT_PATH and top.role != "menu":
            top = above

        def settled():
            self.check()
            box, frame = widget.box, top.box
            near = [s for s in self.surfaces() if 0 <= s[3] - frame[2] <= 60]
            near = [s for s in near if 0 <= s[4] - frame[3] <= 60]
            return near and box == widget.box and box[2] > 0 and (box, frame, near[-1])

        box, frame, (_, x, y, width, height) = wait_until(settled, "a widget to be laid out")
        # Newer GTKs leave each ancestor's border and padding out of a widget's place.
        x, y = (x, y) if self.has_old_gtk else (x + 8, y + 8)
        return (
            round(x + (width - frame[2]) / 2 + box[0] - frame[0] + box[2] * across),
            round(y + (height - frame[3]) / 2 + box[1] - frame[1] + box[3] * down),
        )

    def resize(self, width, height):
        """Of the main window. With no window manager, the keys go where the focus is put."""
        main = wait_until(self.surfaces, "the window to show")[0][0]
        self.xdotool("windowmove", main, 0, 0, "windowsize", main, width, height)
        self.xdotool("windowfocus", main)
        wait_until(lambda: abs(self.children[0].box[2] - width) <= 20, f"a width of {width}")

    def focus_top(self):
        """Does a window manager's job after a dialog has opened or closed."""

        def top_surface():
            """None until each window is on the screen."""
            with contextlib.suppress(GLib.Error):
                sizes, surfaces = [top.box[2:] for top in self.children], self.surfaces()
                found = [
                    [s for s in surfaces if 0 <= s[3] - w <= 60 and 0 <= s[4] - h <= 60]
                    for w, h in sizes
                ]
                return all(found) and max(sum(found, []), key=surfaces.index)
            return None

        self.xdotool("windowfocus", "--sync", wait_until(top_surface, "the windows to show")[0])

    def click(self, name, role=None, part=False):
        """Clicks the first widget so named, once it is sensitive."""
        widget = self.find(name, role, part)
        wait_until(lambda: widget.has("sensitive"), f"{name!r} to be enabled")
        widget.click()

    def choose(self, item):
        """Clicks an item of the open menu."""
        self.click(item, role="menu item")

    def keys(self, *keys):
        """As xdotool names them: "ctrl+f", "Return"."""
        self.focus_top()
        self.xdotool("key", *keys)

    def type(self, text):
        self.focus_top()
        self.xdotool("type", "--delay", 2, "--", text)

    def screenshot(self, path):
        """The screen within the main window, with its menus and dialogs."""
        _, x, y, width, height = self.surfaces()[0]
        crop = ["-crop", f"{width}x{height}+{x}+{y}", "+repage", "-strip"]
        subprocess.run(["import", "-window", "root", *crop, path], env=self.environment, check=True)
