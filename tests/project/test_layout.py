"""The arrows of docs/architecture.md hold, and the lists beside the code are whole."""

import re

import pytest
from driver import ROOT

SOURCES = sorted(path for path in (ROOT / "src").rglob("*.[ch]"))
# What each part of core may use, besides itself, the model and the collector's format.
CORE = {
    "model": set(),
    "symbols": set(),
    "analysis": set(),
    "import": {"symbols"},
    "store": {"analysis"},
    "report": {"analysis"},
    "source": {"analysis", "record", "symbols"},
    "record": {"analysis", "import", "store", "symbols"},
}
LIBRARIES = {"elfutils/": "core/symbols", "sqlite3": "core/store", "gtk": "gui", "adwaita": "gui"}


def may_include(source, header):
    top, part = source[0], source[1]
    if header[0] == "core" and top == "core":
        return header[1] in CORE[part] | {part, "model"}
    if header[0] == "gui" and top == "gui":
        return len(header) == 2 or len(source) == 2 or header[1] == part
    if header[0] == "collector" and top == "core":
        return header[1] == "raw-format.h" and part != "model"
    return header[0] in (top, "config.h", "data") or (header[0] == "core" and top != "collector")


def test_includes_follow_the_arrows():
    wrong = []
    for path in SOURCES:
        source = path.relative_to(ROOT / "src")
        for mark, header in re.findall(r'^#include ([<"])(.*)[>"]', path.read_text(), re.MULTILINE):
            owner = next((o for start, o in LIBRARIES.items() if header.startswith(start)), "")
            if mark == '"':
                allowed = may_include(source.parts, header.split("/"))
            elif source.parts[0] == "collector":
                allowed = not owner and not header.startswith(("glib", "gio"))
            else:
                allowed = str(source).startswith(owner)
            wrong += [] if allowed else [f"{source}: {header}"]
    assert wrong == []


def test_every_test_is_run():
    """Those of soak and release have scripts of their own."""
    tests = ROOT / "tests"
    lists = "".join(path.read_text() for path in tests.rglob("meson.build"))
    names = [path.relative_to(tests).with_suffix("") for path in tests.rglob("test_*.py")]
    left_out = {name.parts[0] for name in names if f"'{name}'" not in lists}
    assert left_out == {"soak", "release"}


def test_every_file_with_translatable_text_is_listed():
    marked = re.compile(r'\b(?:_|N_|C_|NC_|ngettext)\(\s*"|translatable="yes"')
    files = [*SOURCES, *(ROOT / "data" / "ui").glob("*.ui")]
    wanted = {str(path.relative_to(ROOT)) for path in files if marked.search(path.read_text())}
    listed = set((ROOT / "po" / "POTFILES").read_text().split())
    assert listed == wanted | {f"data/{path.name}" for path in ROOT.glob("data/*.in")}


@pytest.mark.parametrize("page", [ROOT / "README.md", *(ROOT / "docs").glob("*.md")], ids=str)
def test_links_in_the_docs_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)[^)]*\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
