"""tautline check finds the libraries that the loader would, and names each obstacle."""

import json
import os
import re
import shlex
import shutil

import pytest
from driver import build, tautline
from symbol_checks import CACHE, run


def check(*arguments, **options):
    return tautline("check", "--format", "json", *arguments, check=False, **options)


def modules(program, **options):
    return json.loads(check(program, **options).stdout)


def link(output, *flags, code="int main(void) { return 0; }"):
    output.parent.mkdir(exist_ok=True)
    run("gcc", "-O2", "-g", "-xc", "-", "-Wl,--no-as-needed", *flags, "-o", output, input=code)
    return output


def patched(folder, old, new):
    """A copy of a good program with the first old bytes replaced."""
    program = folder / "patched"
    good = build(CACHE).read_bytes()
    assert old in good and len(old) == len(new)
    program.write_bytes(good.replace(old, new, 1))
    program.chmod(0o755)
    return program


def assert_says(done, status, *phrases):
    assert done.returncode == status, done.stderr
    for phrase in phrases:
        assert phrase in done.stderr


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_good_program_is_ready(compiler):
    program = build(CACHE, "-O2", compiler=compiler)
    done = check(program)
    assert done.stderr == "tautline: Ready to record.\n"
    assert json.loads(done.stdout)[0] == {"name": "cache", "symbols": "lines", "path": str(program)}


@pytest.mark.parametrize("name", ["clang", "gfortran", "python3"])
def test_real_programs_get_the_libraries_that_ldd_lists(name):
    program = shutil.which(name, path=os.defpath)
    expected = {os.path.realpath(path) for path in re.findall(r"(/\S+) \(", run("ldd", program))}
    assert {module["path"] for module in modules(program)[1:]} == expected


@pytest.mark.parametrize("tags", ["--enable-new-dtags", "--disable-new-dtags"])
def test_search_paths_have_the_loaders_order(tmp_path, tags):
    for folder in "my lib", "other":
        link(tmp_path / folder / "libinner.so", "-shared")
    own = tmp_path / "my lib"
    link(own / "libouter.so", "-shared", f"-L{own}", "-linner")
    flags = [f"-L{own}", "-louter", f"-Wl,{tags},-rpath,$ORIGIN/../my lib,-rpath-link,{own}"]
    (tmp_path / "link").symlink_to(link(tmp_path / "bin" / "program", *flags))
    for setting in {}, {"LD_LIBRARY_PATH": "nowhere:other"}:
        options = {"cwd": tmp_path, "env": {**os.environ, **setting}}
        found = {module["name"]: module["path"] for module in modules("./link", **options)}
        options["env"]["LD_TRACE_LOADED_OBJECTS"] = "1"
        traced = re.findall(r"(lib\S+) => (.*?)(?: \(0x.*)?$", run("./link", **options), re.M)
        assert len(traced) == 3
        for name, path in traced:
            assert found[name] == (
                None if path == "not found" else str((tmp_path / path).resolve())
            )


def test_a_missing_library(tmp_path):
    link(tmp_path / "libgone.so", "-shared")
    program = link(tmp_path / "program", f"-L{tmp_path}", "-lgone")
    assert_says(check(program), 1, "libgone.so, which was not found", "LD_LIBRARY_PATH")
    assert_says(check("--launcher", "env", program), 0, "libgone.so")


@pytest.mark.parametrize(
    "compiler, flags, status, phrases",
    [
        ("gcc", ["-g0"], 0, ["no debug information", "Add -g"]),
        ("gcc", ["-s"], 0, ["stripped"]),
        ("gcc", ["-O0"], 0, ["not optimised", "-O2"]),
        ("clang", ["-O0"], 0, ["not optimised"]),
        ("gcc", ["-static"], 1, ["statically", "without -static"]),
        ("gcc", ["-static-pie"], 1, ["statically"]),
        ("gcc", ["-fsanitize=thread"], 0, ["ThreadSanitizer"]),
        ("clang", ["-fsanitize=thread"], 0, ["ThreadSanitizer"]),
        ("gcc", ["-Wl,--no-as-needed", "-lgomp", "-l:libomp.so.5"], 0, ["two OpenMP runtimes"]),
        ("gcc", ["-Wl,-I,/lib/ld-musl-x86_64.so.1"], 1, ["musl"]),
        ("gcc", ["-Wl,-I,/nowhere/ld.so"], 1, ["needs the loader /nowhere/ld.so"]),
        ("gcc", ["-shared", "-fPIC"], 1, ["not a program"]),
    ],
)
def test_how_it_was_built(compiler, flags, status, phrases):
    assert_says(check(build(CACHE, *flags, compiler=compiler)), status, *phrases)


def test_other_architectures(tmp_path):
    small = link(tmp_path / "small", "-m32", "-nostdlib", code="void _start(void) {}")
    assert_says(check(small), 1, "32-bit")
    assert_says(check(patched(tmp_path, b"\x03\0\x3e\0", b"\x03\0\xb7\0")), 1, "kind of processor")


def test_glibc_versions(tmp_path):
    assert_says(check(patched(tmp_path, b"GLIBC_2.34", b"GLIBC_2.99")), 1, "needs glibc 2.99")
    (tmp_path / "versions").write_text("GLIBC_2.5 { global: main; };")
    flags = ["-shared", "-nostdlib", f"-Wl,-soname,libc.so.6,--version-script,{tmp_path}/versions"]
    link(tmp_path / "old" / "libc.so.6", *flags)
    flags = ["-nostdlib", f"-L{tmp_path}/old", "-l:libc.so.6", "-Wl,-rpath,$ORIGIN/old"]
    program = link(tmp_path / "program", *flags, code="void _start(void) {}")
    assert_says(check(program), 1, "uses glibc 2.5", "recording needs")


def test_setuid(tmp_path):
    program = shutil.copy(build(CACHE), tmp_path)
    os.chmod(program, 0o4700)
    assert_says(check(program), 0, "Ready")
    if os.getuid() == 0:
        os.chown(program, 65534, -1)
        os.chmod(program, 0o4700)
    else:
        program = "/usr/bin/passwd"
    assert_says(check(program), 1, "gains privileges")


@pytest.mark.parametrize(
    "text, mode, status, phrase",
    [
        (b"#!/bin/sh\ntrue\n", 0o755, 0, "Ready"),
        (b"#! /usr/bin/env  sh\n", 0o755, 0, "Ready"),
        (b"#!/usr/bin/env -S sh -e\n", 0o755, 0, "Ready"),
        (b"#!/bin/sh\r\ntrue\r\n", 0o755, 1, "CRLF"),
        (b"\xef\xbb\xbf#!/bin/sh\n", 0o755, 1, "byte order mark"),
        (b"#!/bin/sh\n", 0o644, 1, "chmod +x '"),
        (b"true\n", 0o755, 0, "no #! line"),
        (b"#!/nowhere/sh\n", 0o755, 1, "interpreter /nowhere/sh"),
        (b"#!/usr/bin/env absent-shell\n", 0o755, 1, "interpreter absent-shell"),
        (b"MZ\0\0", 0o755, 1, "neither a Linux program nor a script"),
    ],
)
def test_scripts(tmp_path, text, mode, status, phrase):
    script = tmp_path / "my script"
    script.write_bytes(text)
    script.chmod(mode)
    assert_says(check(script), status, phrase)
    assert_says(check("--launcher", script, build(CACHE)), status, phrase)
    assert_says(check("--launcher", "sh", script), 0, "Ready")


def test_what_is_no_program(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    shutil.copy(build(CACHE), tmp_path / "here")
    assert_says(check(tmp_path / "pipe"), 1, "not a regular file")
    assert_says(check(tmp_path), 1, "is a folder")
    assert_says(check(tmp_path / "absent"), 1, "was not found")
    assert_says(check("--cwd", tmp_path, "here"), 1, "not found on PATH", "write ./here")
    assert_says(check("--cwd", tmp_path, "./here"), 0, "Ready")


@pytest.mark.parametrize(
    "command, inner",
    [
        ("docker run --rm -it -v a:b --name=x --cpus 2 image ./serve -p 'a b'", "./serve -p 'a b'"),
        ("podman exec -e A=1 box make", "make"),
        ("docker run image", "PROGRAM"),
        ("ssh -Ap 22 -oBatchMode=yes somewhere './serve -x'", "./serve -x"),
    ],
)
def test_a_program_started_elsewhere_gets_the_command_to_run_there(command, inner):
    assert f"run there: tautline record -- {inner}\n" in check(*shlex.split(command)).stderr
