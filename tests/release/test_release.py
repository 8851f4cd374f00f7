"""Tautline outside its checkout and on other systems. scripts/release-check runs these, as root."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import yaml
from driver import BUILD, MS, ROOT, SUBJECTS, TAUTLINE, line_of, query, record, wait_until

MANIFEST = ROOT / "flatpak/org.tautline.Tautline.yml"
NOBODY = "setpriv --reuid=nobody --regid=nogroup --clear-groups env HOME=/tmp/nobody".split()
VERDICT = "ledger_lock bounds the run"


def run(*words, **options):
    done = subprocess.run(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )
    assert done.returncode == 0, done.stdout[-5000:]
    return done.stdout


@pytest.fixture(autouse=True)
def own_git_identity(private_home):
    run("git", "config", "--global", "--add", "safe.directory", "*")


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    run(ROOT / "scripts/package", folder)
    return folder


@pytest.fixture(scope="module")
def bare_debian():
    """Gives the words that run a command in a new Debian 12 that has only the essentials."""
    with tempfile.TemporaryDirectory() as folder:
        run("debootstrap", "--variant=minbase", "bookworm", folder)
        os.chmod(folder, 0o755)
        for settings in Path("/etc/apt/apt.conf.d").glob("*prox*"):
            shutil.copy(settings, f"{folder}/etc/apt/apt.conf.d")
        # Not chroot, within which the tests could make no sandbox of their own.
        enter = f"""mount --bind {folder} {folder} && cd {folder} && mount --rbind /dev dev &&
            mount -t proc proc proc && pivot_root . mnt && umount -l /mnt &&
            exec env -i HOME=/root PATH=/usr/sbin:/usr/bin "$@" """
        yield Path(folder), ["unshare", "-mpf", "sh", "-c", enter, "sh"]


def test_the_packages_pass_lintian(packages):
    run("lintian", "--allow-root", "--fail-on", "error", *packages.glob("*.changes"))


def test_the_command_package_alone_as_a_plain_user(packages, bare_debian):
    root, inside = bare_debian
    shutil.copy(*packages.glob("tautline_*.deb"), root / "tmp/tautline.deb")
    assert "libgtk" not in run(*inside, "apt-get", "install", "-y", "/tmp/tautline.deb")
    assert VERDICT in run(
        *inside, *NOBODY, "sh", "-c", "cd /tmp && tautline record /usr/lib/*/tautline/ledger"
    )
    run(*inside, "apt-get", "purge", "-y", "--autoremove", "tautline")


def test_the_readmes_two_commands_from_a_git_url(bare_debian):
    root, inside = bare_debian
    run("git", "clone", f"file://{ROOT}", root / "checkout")
    assert VERDICT in run(*inside, "/checkout/scripts/run")
    assert VERDICT in run(
        *inside,
        *NOBODY,
        "sh",
        "-c",
        "cd /tmp && /checkout/build/src/cli/tautline record /checkout/build/examples/ledger",
    )
    assert " passed, 0 failed" in run(*inside, "/checkout/scripts/test")


def test_a_source_archive_builds_without_gtk(tmp_path):
    run("git", "clone", f"file://{ROOT}", tmp_path / "clone")
    run(
        "meson",
        "setup",
        "-Dgui=false",
        "-Dtests=false",
        "-Dwerror=true",
        tmp_path / "build",
        tmp_path / "clone",
    )
    run("meson", "dist", "-C", tmp_path / "build")
    assert list(tmp_path.glob("build/meson-dist/tautline-*.tar.xz"))


def test_flatpak_understands_the_manifest(tmp_path):
    shown = subprocess.run(
        ["flatpak-builder", "--show-manifest", MANIFEST], capture_output=True, cwd=tmp_path
    )
    assert (shown.returncode, shown.stderr) == (0, b"")
    manifest = yaml.safe_load(MANIFEST.read_text())
    (tmp_path / "files").mkdir()
    (tmp_path / "metadata").write_text(
        f"[Application]\nname={manifest['id']}\nruntime={manifest['runtime']}/x86_64/1\n"
    )
    run("flatpak", "build-finish", "--command=tautline", *manifest["finish-args"], tmp_path)
    assert "org.freedesktop.Flatpak=talk" in (tmp_path / "metadata").read_text()


def test_the_window_on_wayland(tmp_path, monkeypatch):
    result = record(tmp_path, BUILD / "examples/ledger")
    for name, setting in {
        "XDG_RUNTIME_DIR": str(tmp_path),
        "WAYLAND_DISPLAY": "wayland",
        "GDK_BACKEND": "wayland",
        "G_DEBUG": "fatal-warnings",
        "GSK_RENDERER": "cairo",
        "GTK_A11Y": "none",
        "WAYLAND_DEBUG": "client",
    }.items():
        monkeypatch.setenv(name, setting)
    with subprocess.Popen(
        ["weston", "--backend=headless-backend.so", "--socket=wayland"]
    ) as weston:
        try:
            wait_until((tmp_path / "wayland").exists, "Weston")
            said = run("dbus-run-session", BUILD / "benchmarks/window", result)
        finally:
            weston.terminate()
    assert "What If" in said and said.count(".attach(wl_buffer") > 5


@pytest.fixture(scope="module")
def aarch64_collector(tmp_path_factory):
    folder = tmp_path_factory.mktemp("aarch64")
    (folder / "cross").write_text(
        "[binaries]\nc = 'aarch64-linux-gnu-gcc'\n[host_machine]\nsystem = 'linux'\n"
        "cpu_family = 'aarch64'\ncpu = 'aarch64'\nendian = 'little'\n"
    )
    run(
        "meson",
        "setup",
        "--cross-file",
        folder / "cross",
        "-Donly_collector=true",
        "-Dwerror=true",
        folder / "build",
        ROOT,
    )
    run("ninja", "-C", folder / "build")
    return folder / "build/src/collector/libtautline-collector.so"


@pytest.mark.parametrize(
    "name",
    [
        "churn",
        "cond_versions",
        "dlclose_reuse",
        "early_ctor",
        "foreign_threads",
        "loader_lock",
        "own_malloc",
        "sigkill",
        "small_stack",
        "split_debug",
    ],
)
def test_the_collector_on_aarch64(aarch64_collector, tmp_path, name):
    """The recorder is this machine's, so it is kept from choosing this machine's cycle counter."""
    source, program = SUBJECTS / f"awkward/{name}.c", tmp_path / name
    recipe = (
        source.read_text()
        .splitlines()[0]
        .removeprefix("// build:")
        .replace("objcopy", "aarch64-linux-gnu-objcopy")
    )
    run(
        "sh",
        "-c",
        recipe,
        env={**os.environ, "CC": "aarch64-linux-gnu-gcc", "SRC": str(source), "OUT": str(program)},
    )
    emulator = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
    native = subprocess.run([*emulator, program], stdout=subprocess.PIPE)
    hide = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/sys/devices/system/clocksource"]
    command = [
        TAUTLINE,
        "record",
        "-o",
        tmp_path / "r",
        "--no-samples",
        "--",
        *emulator,
        "-E",
        f"LD_PRELOAD={aarch64_collector}",
        program,
    ]
    done = subprocess.run([*hide, *command], stdout=subprocess.PIPE)
    assert done.stdout == native.stdout and (done.returncode == 0) == (native.returncode == 0)
    waits = query(
        tmp_path / "r",
        "SELECT line, waker_function FROM waits"
        f" WHERE function = 'planted_waiter' AND end_ns - start_ns > {90 * MS}",
    )
    assert {
        "line": line_of("awkward/planted.h", "WAITER LINE"),
        "waker_function": "planted_holder",
    } in waits
