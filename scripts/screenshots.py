#!/usr/bin/python3
"""Takes a picture of each page of the window.

    screenshots.py                        renews the pictures in docs/images
    screenshots.py RESULT FOLDER [--dark] [--size 1024x600] [--pages NAME,...]
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path += [str(ROOT / "tests" / "gui"), str(ROOT / "tests" / "support")]

from desktop import desktop  # type: ignore[import]  # noqa: E402
from driver import BUILD, record  # type: ignore[import]  # noqa: E402
from harness import Window  # type: ignore[import]  # noqa: E402


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("result", nargs="?", type=Path)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "docs" / "images")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--size", default="1280x800")
    parser.add_argument("--pages", default="Summary,Profile,Timeline,Source,What If")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name, desktop() as variables:
        home = Path(name)
        os.environ["HOME"] = name
        result = options.result or record(home, "./ledger", cwd=BUILD / "examples").rename(
            home / "ledger.tautline"
        )
        style = {"ADW_DEBUG_COLOR_SCHEME": "prefer-dark"} if options.dark else {}
        size = tuple(map(int, options.size.split("x")))
        window = Window(variables, [result], home / "log", size, style)
        try:
            for page in options.pages.split(","):
                window.click(page, role="tab")
                window.xdotool("mousemove", 1900, 1190)
                time.sleep(1)
                window.screenshot(options.folder / f"{page.lower().replace(' ', '-')}.png")
        finally:
            window.end()


if __name__ == "__main__":
    main()
