"""Times the symbols of a program with 2 GB of debug information, made of copies of one unit."""

import os
import subprocess
import tempfile
from pathlib import Path

from overhead import HERE
from scale import ask, record

WANTED_BYTES = 2 << 30
MEMBERS = " ".join(f"long member_{number};" for number in range(200))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("filler.c").write_text(
            "".join(
                f"struct s{n} {{ {MEMBERS} }}; "
                f"__attribute__((used)) static long f{n}(struct s{n} *s)"
                " { return s->member_7; }\n"
                for n in range(400)
            )
        )
        subprocess.run("gcc -g -c filler.c".split(), check=True)
        half = ["filler.o"] * (WANTED_BYTES // 2 // (os.path.getsize("filler.o") // 3))
        example = HERE.parent / "examples/ledger.c"
        subprocess.run(
            ["gcc", "-O2", "-g", "-pthread", *half, example, *half, "-o", "big"], check=True
        )
        print(f"{os.path.getsize('big') / 1e9:.1f} GB in {2 * len(half)} units")
        for turn in "first", "second":
            seconds, megabytes = record("./big")
            lines = ask("SELECT count(line) FROM waits")
            print(
                f"{turn} run: ready in {seconds:.2f} s, {megabytes:.0f} MB,"
                f" {lines} waits with lines"
            )


if __name__ == "__main__":
    main()
