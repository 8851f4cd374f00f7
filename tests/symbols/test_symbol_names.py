"""Waits and objects get the names and lines that the user wrote, in each language."""

import hashlib
import re
import subprocess

import pytest
from driver import SUBJECTS, build, line_of, query, record, value
from symbol_checks import CACHE, assert_cache_is_described, describe, run, wait_sites

SHOP = "symbols/shop.cc"


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("flags", [["-O0"], ["-O2"], ["-O2", "-no-pie"]], ids=" ".join)
def test_c(tmp_path, compiler, flags):
    result = record(tmp_path, build(CACHE, *flags, compiler=compiler))
    assert_cache_is_described(result)
    optimised = value(result, "SELECT optimised FROM modules WHERE path LIKE '%/cache'")
    assert optimised == ("-O2" in flags)


@pytest.mark.parametrize(
    "compiler, flags",
    [("g++", ["-O2", "-w"]), ("clang++", ["-O2"]), ("g++", ["-O0", "-w", "-fdebug-types-section"])],
)
def test_cxx(tmp_path, compiler, flags):
    result = record(tmp_path, build(SHOP, *flags, compiler=compiler))
    lambda_name = f"main::{{lambda:{line_of(SHOP, 'LAMBDA ENTRY')}}}"
    assert wait_sites(result) >= {
        ("shop::orders.filled", "shop::Queue::pop", line_of(SHOP, "POP WAIT")),
        ("shop::orders.lock", "shop::Queue::operator<<", line_of(SHOP, "PUSH WAIT")),
        ("shop::audit::books", "shop::audit", line_of(SHOP, "AUDIT WAIT")),
        ("shop::Till::drawers[2].lock", lambda_name, line_of(SHOP, "LAMBDA WAIT")),
    }
    assert {"entry_function": lambda_name} in query(result, "SELECT entry_function FROM threads")


def test_cxx_without_debug_information(tmp_path):
    program = tmp_path / "shop"
    run("objcopy", "-g", build(SHOP, "-O0", "-w", "-fdebug-types-section", compiler="g++"), program)
    assert wait_sites(record(tmp_path, program)) >= {
        ("shop::orders", "shop::Queue::operator<<", None),
        ("shop::audit::books", "shop::audit", None),
        ("shop::Till::drawers+0x50", "main::{lambda#1}", None),
    }


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_an_openmp_region_has_its_functions_name(tmp_path, compiler):
    source = "symbols/region.c"
    result = record(tmp_path, build(source, "-fopenmp", compiler=compiler))
    assert ("lock", "relax", line_of(source, "REGION WAIT")) in wait_sites(result)


def test_fortran(tmp_path):
    source = "symbols/weather.f90"
    program = build(source, "-fopenmp")
    assert wait_sites(record(tmp_path, program)) >= {
        (None, "clouds::drift", line_of(source, "MODULE WAIT")),
        (None, "weather::rain", line_of(source, "CONTAINED WAIT")),
        (None, "weather", line_of(source, "REGION WAIT")),
    }
    (main,) = re.findall(r"(\w+) T main", run("nm", program))
    assert describe("frames", program, [main])[0][-1] == "runtime"


def test_rust(tmp_path):
    source = "symbols/mill.rs"
    # The system's own: rustup's needs the real home folder.
    run("/usr/bin/rustc", "-g", SUBJECTS / source, "-o", tmp_path / "mill")
    result = record(tmp_path, tmp_path / "mill")
    assert (None, "mill::Wheel::turn", line_of(source, "TURN WAIT")) in wait_sites(result)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("version", ["-gdwarf-4", "-gdwarf-5"])
def test_a_tail_call_is_recovered_only_where_it_is_certain(tmp_path, compiler, version):
    source = "symbols/tail.c"
    assert wait_sites(record(tmp_path, build(source, version, compiler=compiler))) == {
        (None, "rest", line_of(source, "TAIL WAIT")),
        (None, "either", line_of(source, "CHOSEN WAIT")),
        (None, "main", line_of(source, "UNCERTAIN CALL")),
    }


@pytest.mark.parametrize("compiler, flags", [("g++", ["-O2", "-w"]), ("clang++", ["-O2"])])
def test_every_call_has_the_lines_that_llvm_gives(compiler, flags):
    program = build(SHOP, *flags, compiler=compiler)
    calls = re.findall(r"^ +(\w+):\t.*\tcall", run("objdump", "-dj.text", program), re.M)
    addresses = [f"{int(call, 16) + 1:x}" for call in calls]
    theirs = subprocess.check_output(
        ["llvm-addr2line", "-ie", program, *addresses], text=True
    ).splitlines()
    expected = [re.match(r".*?([^/]*):(\d+)", line).groups() for line in theirs]
    ours = [(row[2].split("/")[-1], row[3]) for row in describe("frames", program, addresses)]
    assert len(ours) > len(addresses) > 20
    assert [site for site in ours if site[1] != "0"] == [s for s in expected if s[1] != "0"]


def test_sources_have_checksums_and_no_text(tmp_path):
    result = record(tmp_path, build(CACHE))
    digest = hashlib.sha256((SUBJECTS / CACHE).read_bytes()).hexdigest()
    assert query(result, "SELECT path, checksum, text FROM sources") == [
        {"path": str(SUBJECTS / CACHE), "checksum": digest, "text": None}
    ]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("compilers", [("gcc", "g++"), ("clang", "clang++")], ids=" ".join)
def test_heap_objects_are_named_by_type_and_member(tmp_path, compilers, level):
    waited = "SELECT name FROM objects WHERE waits AND type IN ('mutex', 'condition variable')"
    result = record(tmp_path, build("symbols/members.c", level, compiler=compilers[0]))
    names = {row["name"].split(" at ")[0] for row in query(result, waited)}
    assert names == {"Queue::tail_lock", "server::lock", "mutex"}
    result = record(tmp_path, build("window/pool.cc", level, compiler=compilers[1]))
    names = {row["name"] for row in query(result, waited)}
    assert "Cache::lock" in names and all(
        name.startswith(("Cache::", "Pool::", "mutex at")) for name in names
    )
