"""What running threads do, and that all their time is accounted for, with perf and without."""

import json
import random
import subprocess

import driver
import pytest
from driver import MPI_SETTINGS, SUBJECTS, TAUTLINE, build, line_of, query, report, value
from pytest import approx

PYTHON = """import hashlib, threading
def work():
    for _ in range(30):
        hashlib.sha256(bytes(3_000_000)).digest(), sum(range(300_000))
threads = [threading.Thread(target=work) for _ in range(3)]
[thread.start() for thread in threads]"""


@pytest.fixture(params=["as allowed", "without perf"])
def record(request, tmp_path):
    def run(*command):
        denied = [build("samples/without-perf.c")] * (request.param == "without perf")
        result = tmp_path / "r.tautline"
        done = subprocess.run(
            [*denied, TAUTLINE, "record", "-o", result, "--", *command],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            timeout=60,
        )
        assert done.returncode == 0, done.stderr
        said = query(result, "SELECT 1 FROM diagnostics WHERE text LIKE '%sampled only every%'")
        assert said or not denied
        return result

    return run


def check_hot_loop(result, source, function):
    top = report(result, "--cpu", "--all-threads")[0]
    assert top["function"] == function and top["module"].endswith("/hot") and top["share"] > 0.4
    assert report(result, "--cpu", "--by", "source")[0]["line"] == line_of(source, "HOT LINE")
    return top


def test_a_hot_loop_in_cxx(record):
    result = record(build("samples/hot.cc"))
    top = check_hot_loop(result, "samples/hot.cc", "Mill::grind")
    assert "Mill<long>::grind(long)" in top["full_name"]
    assert top["time_ns"] == approx(value(result, "SELECT sum(cpu_ns) FROM threads"), rel=0.25)
    callers = {row["callers"] for row in report(result, "--cpu", "-a", "--by", "callers")}
    assert any(path.startswith("Mill::grind < main") for path in callers)


def test_no_sample_is_lost_between_rare_looks(record):
    result = record(build("samples/crowd.c"))
    top = report(result, "--cpu", "--all-threads")[0]
    assert top["function"] == "work"
    assert top["time_ns"] == approx(value(result, "SELECT max(cpu_ns) FROM threads"), rel=0.1)


def test_a_thread_that_is_kept_from_starting_is_counted_once(record):
    result = record(build("samples/latecomers.c"))
    assert value(result, "SELECT max(start_ns - created_ns) FROM threads") > 30e6
    assert value(result, "SELECT count(*) FROM threads") == 42


def test_a_hot_loop_under_cafrun(record, monkeypatch):
    for name, setting in MPI_SETTINGS.items():
        monkeypatch.setenv(name, setting)
    result = record("cafrun", "-n", "2", build("samples/hot.f90", compiler="caf"))
    check_hot_loop(result, "samples/hot.f90", "mill::grind")


def test_sampling_disturbs_nothing(record):
    result = record(build("samples/touchy.c", "-Wl,-z,now"))
    assert "coroutine" in {row["function"] for row in report(result, "--cpu", "--all-threads")}


@pytest.fixture(scope="module")
def commands(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    generator = random.Random(1)
    words = [generator.randbytes(generator.randint(1, 5)).hex() for _ in range(5000)]
    text = "".join(" ".join(generator.choices(words, k=6)) + "\n" for _ in range(60_000))
    files = [folder / f"{number}.txt" for number in range(8)]
    for file in files:
        file.write_text(text)
    subprocess.run(["go", "build", "-o", folder, SUBJECTS / "samples/workers.go"], check=True)
    subprocess.run(["javac", "-d", folder, SUBJECTS / "samples/Pool.java"], check=True)
    return {
        "pigz": ["pigz", "-p4", "-kc", *files],
        "ripgrep": ["rg", "-j3", "-c", r"(\w{3,}\s){3}\w+[0-9]{4}$", *files * 10],
        "go": [folder / "workers"],
        "python": ["/usr/bin/python3", "-c", PYTHON],
        "java": ["java", "-cp", folder, "Pool"],
    }


@pytest.mark.parametrize("name", ["pigz", "ripgrep", "go", "python", "java"])
def test_running_time_is_the_kernels(record, commands, tmp_path, name):
    script = 'TIMEFORMAT="[%3U, %3S]"; { time "$@" 2>/dev/null; } 2>"$0"'
    timer = ["bash", "-c", script, tmp_path / "time"]
    result = record(*timer, *commands[name])
    rows = report(result, "--by", "thread", "--all-threads", "--unfold")
    busy = sum(row["running_ns"] + row["spinning_ns"] for row in rows)
    assert busy / 1e9 == approx(
        sum(json.loads((tmp_path / "time").read_text())), rel=0.05, abs=0.03
    )
    assert sum(row["unknown_ns"] for row in rows) < 0.02 * sum(row["time_ns"] for row in rows)


def test_a_static_program_is_seen_whenever_a_script_starts_it(tmp_path, commands):
    """The recorder looks every few milliseconds, and one falls between fork and exec."""
    for turns in range(0, 3000, 100):
        script = f'for ((i = 0; i < {turns}; i++)); do :; done; timeout 0.12 "$0"; :'
        result = driver.record(tmp_path, "bash", "-c", script, *commands["go"])
        rows = report(result, "--by", "thread", "--all-threads", "--unfold")
        assert sum(row["running_ns"] + row["ready_ns"] for row in rows) > 30e6, turns
