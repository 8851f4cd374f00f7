"""Symbols are found in every form and place, and never taken from another build."""

import http.server
import os
import shutil
import signal
import subprocess
import threading

import pytest
from driver import SUBJECTS, TAUTLINE, build, query, record, tautline
from symbol_checks import (
    CACHE,
    assert_cache_is_described,
    assert_no_lines,
    build_id,
    diagnostics,
    run,
    wait_sites,
)


def put(source, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return shutil.copy(source, path)


def split(folder, program, link=False):
    """A stripped copy of program in folder, and its debug file, in a folder where nobody looks."""
    stripped = folder / "my bin" / "my program"
    debug = put(program, folder / "aside" / "my symbols.dbg")
    run("objcopy", "--only-keep-debug", "--compress-debug-sections", debug)
    run("objcopy", "-S", *[f"--add-gnu-debuglink={debug}"] * link, put(program, stripped))
    return stripped, debug


def by_build_id(folder, program):
    identity = build_id(program)
    return folder / ".build-id" / identity[:2] / f"{identity[2:]}.debug"


def copy_sources(folder):
    put(SUBJECTS / "symbols/stall.h", folder / "stall.h")
    return put(SUBJECTS / CACHE, folder / "my cache.c")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    "flags",
    [
        "-gdwarf-4",
        "-gdwarf-5 -gz",
        "-flto",
        "-fuse-ld=lld -ffunction-sections -Wl,--gc-sections",
        "-Wl,--build-id=none",
    ],
)
def test_forms_of_debug_information(tmp_path, compiler, flags):
    assert_cache_is_described(record(tmp_path, build(CACHE, *flags.split(), compiler=compiler)))


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("version", ["-gdwarf-4", "-gdwarf-5"])
def test_split_dwarf_behind_a_debug_link_with_spaces(tmp_path, compiler, version):
    folder = tmp_path / "my sources"
    source = copy_sources(folder)
    run(compiler, "-O2", "-g", version, "-gsplit-dwarf", "-c", source.name, cwd=folder)
    run(compiler, "my cache.o", "-o", "cache", cwd=folder)
    program, debug = split(tmp_path, folder / "cache", link=True)
    put(debug, program.parent / debug.name)
    assert_cache_is_described(record(tmp_path, program), source)

    (folder / "my cache.dwo").unlink()
    result = record(tmp_path, program)
    assert query(result, "SELECT DISTINCT file FROM waits") == [{"file": str(source)}]


@pytest.mark.parametrize("flags", [[], ["-Wl,--build-id=none"]], ids=["build-id", "checksum"])
def test_a_debug_link_is_followed_only_to_the_right_file(tmp_path, flags):
    program, debug = split(tmp_path, build(CACHE, *flags), link=True)
    put(build(CACHE, "-O0", compiler="gcc"), program.parent / debug.name)
    assert_no_lines(record(tmp_path, program))
    put(debug, program.parent / ".debug" / debug.name)
    assert_cache_is_described(record(tmp_path, program))


def test_a_build_id_folder(tmp_path, monkeypatch):
    program, debug = split(tmp_path, build(CACHE))
    put(debug, by_build_id(tmp_path / "store", program))
    monkeypatch.setenv("TAUTLINE_DEBUG_PATH", f"{tmp_path}/nowhere:{tmp_path}/store")
    assert_cache_is_described(record(tmp_path, program))


def test_dwz(tmp_path):
    first, second = (put(build(CACHE), tmp_path / name) for name in ("first", "second"))
    run("dwz", "-m", "my common", first, second, cwd=tmp_path)
    assert ".gnu_debugaltlink" in run("readelf", "-SW", first)
    assert_cache_is_described(record(tmp_path, first))
    put(build(CACHE, "-O0", compiler="gcc"), tmp_path / "my common")
    assert_no_lines(record(tmp_path, first))


def test_mini_debug_info(tmp_path):
    program, debug = split(tmp_path, build(CACHE))
    run("objcopy", "-g", debug)
    run("xz", debug)
    run("objcopy", "--add-section", f".gnu_debugdata={debug}.xz", program)
    assert ("guard", "count", None) in wait_sites(record(tmp_path, program))


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("version", ["-gdwarf-4", "-gdwarf-5"])
@pytest.mark.parametrize("prefix, absolute", [(".", False), (".", True), ("/moved/away", False)])
def test_a_prefix_map(tmp_path, compiler, version, prefix, absolute):
    source = copy_sources(tmp_path / "src")
    (tmp_path / "out").mkdir()
    flags = ["-O2", "-g", version, f"-fdebug-prefix-map={tmp_path}={prefix}"]
    name = source if absolute else "../src/my cache.c"
    run(compiler, *flags, name, "-o", "cache", cwd=tmp_path / "out")
    expected = source if prefix == "." else "/moved/away/src/my cache.c"
    assert_cache_is_described(record(tmp_path, tmp_path / "out" / "cache"), expected)


def test_debug_information_for_other_code_only_is_diagnosed(tmp_path):
    run("gcc", "-g", "-xc", "-c", "-", "-o", tmp_path / "other.o", input="void other(void) {}")
    run("gcc", SUBJECTS / CACHE, tmp_path / "other.o", "-o", tmp_path / "cache")
    assert_no_lines(record(tmp_path, tmp_path / "cache"))


def test_a_source_that_is_a_pipe_is_not_read(tmp_path):
    source = copy_sources(tmp_path)
    run("gcc", "-g", source, "-o", tmp_path / "cache")
    source.unlink()
    os.mkfifo(source)
    result = record(tmp_path, tmp_path / "cache")
    assert_cache_is_described(result, source)
    assert query(result, "SELECT path FROM sources") == []


def test_a_program_rebuilt_during_its_run_gives_no_lines_until_resolved(tmp_path):
    program = put(build(CACHE), tmp_path / "cache")
    other = put(build(CACHE, "-O0", compiler="gcc"), tmp_path / "other")
    result = record(tmp_path, "sh", "-c", '"$0" && mv "$1" "$0"', program, other)
    assert {function for _, function, _ in wait_sites(result)}.isdisjoint({"visit", "count"})
    assert "rebuilt" in diagnostics(result)

    before = result.read_bytes()
    assert "unchanged" in tautline("resolve", result).stderr
    assert result.read_bytes() == before
    put(build(CACHE), tmp_path / "old" / "cache")
    tautline("resolve", result, "--debug-dir", tmp_path / "old")
    assert "cache.shards[3].lock" in {name for name, _, _ in wait_sites(result)}
    assert "rebuilt" not in diagnostics(result)


@pytest.fixture
def bare(tmp_path):
    """A result of a stripped program that has since gone, with the program and its debug file."""
    program, debug = split(tmp_path, build(CACHE), link=True)
    result = record(tmp_path, program)
    assert_no_lines(result)
    return result, program.rename(tmp_path / "aside" / "program"), debug


def test_resolve_changes_only_names_and_never_loses_them(tmp_path, bare):
    result, program, debug = bare
    times = "SELECT thread_id, object_id, start_ns, end_ns FROM waits"
    path = "SELECT thread_id, start_ns, end_ns, category, state, object_id FROM critical_path"
    before = query(result, times), query(result, path)
    store = put(debug, by_build_id(tmp_path / "store", program))
    assert "Added" in tautline("resolve", "-d", tmp_path / "store", result).stderr
    assert (query(result, times), query(result, path)) == before
    store.unlink()
    tautline("resolve", result)
    assert_cache_is_described(result)


def test_resolve_in_a_sysroot(tmp_path, bare):
    result, program, debug = bare
    root = tmp_path / "my root"
    place = (tmp_path / "my bin").relative_to("/")
    put(program, root / place / "my program")
    put(debug, root / "usr/lib/debug" / place / debug.name)
    tautline("resolve", result, "--sysroot", root)
    assert_cache_is_described(result)


def test_resolve_keeps_the_result_if_it_cannot_write(tmp_path, bare):
    result, program, debug = bare
    put(debug, by_build_id(tmp_path / "store", program))
    before = result.read_bytes(), sorted(tmp_path.iterdir())
    limited = ["sh", "-c", 'trap "" XFSZ; ulimit -f 8; exec "$@"', "sh", TAUTLINE, "resolve"]
    done = subprocess.run([*limited, result, "-d", tmp_path / "store"], capture_output=True)
    assert done.returncode == 1 and result.name.encode() in done.stderr
    assert (result.read_bytes(), sorted(tmp_path.iterdir())) == before


class Debuginfod(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = self.server.files.get(self.path, b"")
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:100])
        self.server.may_finish.wait(60)
        self.wfile.write(body[100:])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(bare, monkeypatch):
    """A debuginfod server on the loopback interface that has bare's debug file."""
    _, program, debug = bare
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Debuginfod) as server:
        server.files = {f"/buildid/{build_id(program)}/debuginfo": debug.read_bytes()}
        server.asked = []
        server.may_finish = threading.Event()
        server.may_finish.set()
        monkeypatch.setenv("DEBUGINFOD_URLS", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.may_finish.set()
        server.shutdown()


def test_only_recording_and_resolving_ask_debuginfod(tmp_path, bare, server):
    result, program, debug = bare
    debug.unlink()
    tautline("check", program)
    assert_no_lines(result)
    assert server.asked == []
    assert_cache_is_described(record(tmp_path, program))
    assert server.asked == list(server.files)
    tautline("resolve", result)
    assert_cache_is_described(result)


def test_a_server_cannot_pass_off_another_build(bare, server):
    server.files = {path: build(CACHE, "-O0", compiler="gcc").read_bytes() for path in server.files}
    tautline("resolve", bare[0])
    assert set(server.files) <= set(server.asked)
    assert_no_lines(bare[0])


def test_a_download_shows_progress_and_can_be_cancelled(bare, server):
    result = bare[0]
    before = result.read_bytes()
    server.may_finish.clear()
    with subprocess.Popen([TAUTLINE, "resolve", result], stderr=subprocess.PIPE, text=True) as job:
        assert any("Downloading symbols for" in line for line in job.stderr)
        job.send_signal(signal.SIGINT)
        assert "Cancelled" in job.stderr.read()
    assert job.returncode == 1
    assert result.read_bytes() == before
