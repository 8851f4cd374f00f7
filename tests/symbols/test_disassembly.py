"""The assembly view marks the call, names its target, and refuses any other build."""

import os
import re

import pytest
from driver import build
from symbol_checks import CACHE, build_id, describe, run


@pytest.mark.parametrize("flags", [[], ["-fno-plt"], ["-fcf-protection", "-Wl,-z,ibtplt"]])
@pytest.mark.parametrize("strip", ["-g", "-S"])
def test_the_function_is_decoded_as_objdump_does(tmp_path, flags, strip):
    program = build(CACHE, *flags)
    listing = run("objdump", "--no-show-raw-insn", "--disassemble=worker", program)
    addresses = re.findall(r"^ +(\w+):\t", listing, re.M)
    call = re.search(r"(\w+):\tcall.*pthread_mutex_timedlock", listing)[1]
    run("objcopy", strip, program, tmp_path / "bare")
    rows = describe("disassembly", tmp_path / "bare", [f"{int(call, 16) + 4:x}"], build_id(program))
    assert [row[0] for row in rows][: len(addresses)] == addresses
    (marked,) = [row for row in rows if row[3]]
    assert (marked[0], marked[1][:4], marked[2]) == (call, "call", "pthread_mutex_timedlock")


def test_nothing_else_is_decoded(tmp_path):
    program = build(CACHE)
    os.mkfifo(tmp_path / "pipe")
    for path in build(CACHE, "-O0", compiler="gcc"), tmp_path / "pipe", "/dev/zero":
        assert (
            "removed or rebuilt" in describe("disassembly", path, ["1200"], build_id(program))[0][0]
        )
    assert "no build-id" in describe("disassembly", program, ["1200"])[0][0]
    assert "no x86-64 function" in describe("disassembly", program, ["8"], build_id(program))[0][0]
