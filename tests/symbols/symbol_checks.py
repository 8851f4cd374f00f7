"""What the tests of symbols share: the answers planted in cache.c, and a few tools."""

import re
import subprocess

from driver import BUILD, SUBJECTS, line_of, query

CACHE = "symbols/cache.c"


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def build_id(path):
    return re.search(r"Build ID: (\w+)", run("readelf", "-n", path))[1]


def describe(what, program, addresses, *identity):
    """The rows that describe.c prints for hexadecimal addresses."""
    tool = BUILD / "tests" / "symbols" / "describe"
    printed = run(tool, what, program, *identity, input="\n".join(addresses))
    return [line.split("\t") for line in printed.splitlines()]


def wait_sites(result):
    rows = query(
        result,
        "SELECT DISTINCT o.name, w.function, w.line "
        "FROM waits w LEFT JOIN objects o ON o.id = w.object_id",
    )
    return {tuple(row.values()) for row in rows}


def diagnostics(result):
    return " ".join(row["text"] for row in query(result, "SELECT text FROM diagnostics"))


def assert_cache_is_described(result, source=SUBJECTS / CACHE):
    """The result is of cache.c, and has all that debug information can give."""
    sites = wait_sites(result)
    assert ("cache.shards[3].lock", "visit", line_of(CACHE, "SHARD WAIT")) in sites
    assert ("count::guard", "count", line_of(CACHE, "GUARD WAIT")) in sites
    assert {"cache.padded", "grid[1][2]"} <= {name for name, _, _ in sites}
    assert query(
        result, "SELECT created_file, created_line FROM objects WHERE name = 'count::guard'"
    ) == [{"created_file": str(source), "created_line": line_of(CACHE, "GUARD DEFINITION")}]
    assert query(result, "SELECT DISTINCT file FROM waits") == [{"file": str(source)}]
    assert {"entry_function": "worker"} in query(result, "SELECT entry_function FROM threads")
    assert "tautline resolve" not in diagnostics(result)


def assert_no_lines(result):
    assert query(result, "SELECT DISTINCT line FROM waits") == [{"line": None}]
    assert "tautline resolve" in diagnostics(result)
