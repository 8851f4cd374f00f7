"""Large programs from Debian behave the same under `record`. scripts/soak runs these."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from driver import ROOT, SUBJECTS, TAUTLINE, build, query, report, value, wait_until

WORKERS = """const { Worker } = require("worker_threads");
const job = "let x = 0; for (let i = 0; i < 3e8; i++) x = (x + i) | 0; console.log(x)";
for (let i = 0; i < 4; i++) new Worker(job, { eval: true });"""
VIDEO = "-v error -f lavfi -i testsrc=duration=3:size=640x480 -threads 4 -c:v mpeg4 -f md5 -"
PICTURE = "-size 1500x1500 gradient:red-blue -swirl 90 -blur 0x6 -resize 50% ppm:-"
OPENBLAS = "/usr/lib/x86_64-linux-gnu/openblas-openmp/libopenblas.so.0"


@pytest.fixture(params=["as allowed", "without perf"])
def recorder(request, tmp_path):
    """The words that record a command into tmp_path / "r"."""
    denied = [build("samples/without-perf.c")] * (request.param == "without perf")
    return [*denied, TAUTLINE, "record", "-o", tmp_path / "r", "--"]


def check_result(result):
    assert value(result, "SELECT lost_events FROM run") == 0
    path = value(result, "SELECT sum(end_ns - start_ns) FROM critical_path")
    assert path == value(result, "SELECT wall_ns FROM run")
    assert value(result, "SELECT count(*) FROM waits") > 0


def check_same(recorder, *command, **options):
    native = subprocess.run(command, capture_output=True, check=True, timeout=300, **options)
    done = subprocess.run([*recorder, *command], capture_output=True, timeout=300, **options)
    assert (done.returncode, done.stdout) == (0, native.stdout), done.stderr
    check_result(recorder[-2])
    return recorder[-2]


@pytest.mark.parametrize("suite", ["test_threading", "test_queue", "test_subprocess"])
def test_cpython(recorder, tmp_path, suite):
    command = ["/usr/bin/python3", "-m", "test", suite]
    done = subprocess.run([*recorder, *command], capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    check_result(tmp_path / "r")


def test_java(recorder):
    check_same(recorder, "java", SUBJECTS / "samples/Pool.java")


def test_node(recorder):
    check_same(recorder, "node", "-e", WORKERS)


def test_git(recorder, tmp_path):
    subprocess.run(["git", "clone", "-q", "--no-local", ROOT, tmp_path / "clone"], check=True)
    script = "git grep --threads 4 -c return && git gc -q --aggressive && git fsck --no-progress"
    check_same(recorder, "sh", "-c", script, cwd=tmp_path / "clone")


def test_ffmpeg(recorder):
    check_same(recorder, "ffmpeg", *VIDEO.split())


def check_regions(result):
    regions = [row for row in report(result, "--by", "regions") if row["kind"] == "parallel"]
    wall = value(result, "SELECT wall_ns FROM run")
    assert 0.5 * wall < sum(row["elapsed_ns"] for row in regions) <= wall
    assert sum(row["parallel_ns"] for row in regions) > 0.8 * wall


def test_imagemagick(recorder):
    check_regions(check_same(recorder, "convert-im6", *PICTURE.split()))


def test_openblas(recorder):
    check_regions(
        check_same(
            recorder,
            build("openmp/matrices.c", OPENBLAS, f"-Wl,-rpath,{os.path.dirname(OPENBLAS)}"),
        )
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def connect(port):
    with contextlib.suppress(ConnectionRefusedError):
        return socket.create_connection(("127.0.0.1", port))


@contextlib.contextmanager
def serving(command, port, **options):
    with subprocess.Popen(command, **options) as server:
        try:
            wait_until(lambda: connect(port), "the server").close()
            yield
        finally:
            server.terminate()


def test_memcached(recorder, tmp_path):
    port, requests = free_port(), 5000
    with serving([*recorder, *f"memcached -u root -l 127.0.0.1 -p {port} -t 2".split()], port):
        with connect(port).makefile("rwb") as client:
            for number in range(requests):
                client.write(b"set k%d 0 0 2\r\nhi\r\n" % number)
                client.flush()
                assert client.readline() == b"STORED\r\n"
    check_result(tmp_path / "r")
    busiest = max(report(tmp_path / "r", "--by", "spans"), key=lambda kind: kind["count"])
    assert 0.5 * requests < busiest["count"] < 1.1 * requests and busiest["median_ns"] < 200_000


def test_postgresql(recorder, tmp_path):
    """PostgreSQL refuses to run as root, so for root the recorded command changes user."""
    tools, port = sorted(Path("/usr/lib/postgresql").glob("*/bin"))[-1], free_port()
    user = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"] * (os.getuid() == 0)
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        # It and the collector must be within that user's reach.
        shutil.copytree(
            TAUTLINE.parents[1],
            f"{folder}/src",
            ignore=shutil.ignore_patterns("*.p", "core", "gui"),
        )
        command = [
            f"{folder}/src/cli/tautline",
            "record",
            "-o",
            f"{folder}/r",
            "--",
            tools / "postgres",
        ]
        command += ["-D", f"{folder}/data", "-h", "127.0.0.1", "-p", str(port), "-k", folder]
        subprocess.run(
            [*user, tools / "initdb", "-U", "me", f"{folder}/data"], check=True, cwd=folder
        )
        bench = [tools / "pgbench", "-h", "127.0.0.1", "-p", str(port), "-U", "me", "postgres"]
        variables = {"HOME": folder, "PATH": os.environ["PATH"]}
        with serving([*recorder[:-5], *user, *command], port, cwd=folder, env=variables):
            wait_until(lambda: subprocess.run([*bench, "-i"]).returncode == 0, "the database")
            output = subprocess.check_output([*bench, "-c", "4", "-t", "500"], text=True)
        assert "actually processed: 2000/2000" in output
        check_result(f"{folder}/r")
        assert query(
            f"{folder}/r",
            "SELECT 1 FROM waits JOIN threads t ON t.id = thread_id"
            " JOIN threads k ON k.id = waker_id WHERE t.pid != k.pid",
        )
