"""What each instrumentation level adds."""

from driver import BUILD, MS, build, query, record, value

LOCK_WAITS = "SELECT count(*) FROM waits JOIN objects o ON o.id = object_id WHERE type = 'mutex'"
LEDGER_HOLDS = "FROM holds JOIN objects o ON o.id = object_id WHERE o.name = 'ledger_lock'"


def at_level(tmp_path, *levels):
    return record(tmp_path, build("decoy.c"), options=[f"--level={level}" for level in levels])


def test_module_imports_has_modules_and_threads_only(tmp_path):
    result = at_level(tmp_path, "modules")
    assert value(result, "SELECT count(*) FROM threads") == 11
    assert query(result, "SELECT 1 FROM modules WHERE path LIKE '%/decoy'")
    assert value(result, LOCK_WAITS) == 0
    running = "SELECT total(end_ns - start_ns) FROM critical_path WHERE state = 'running'"
    assert value(result, running) < 50 * MS


def test_api_imports_adds_waits(tmp_path):
    assert value(at_level(tmp_path, "api"), LOCK_WAITS) > 50


def test_all_adds_every_hold_with_its_length(tmp_path):
    holds = query(at_level(tmp_path, "all"), "SELECT count, held_ns, open_start " + LEDGER_HOLDS)
    assert len(holds) == 40
    assert all(h["count"] == 1 and h["held_ns"] > 10 * MS and not h["open_start"] for h in holds)


def test_the_user_frames_module_decides(tmp_path):
    assert value(at_level(tmp_path, "libc=modules"), LOCK_WAITS) > 50
    assert value(at_level(tmp_path, "decoy=modules"), LOCK_WAITS) == 0


def test_the_estimate_grows_with_what_is_recorded(tmp_path):
    def estimate(operations, *options):
        subject = BUILD / "benchmarks/lockbench", "free", str(operations)
        result = record(tmp_path, *subject, options=["--no-samples", *options])
        (run,) = query(result, "SELECT recording_ns, wall_ns FROM run")
        assert run["recording_ns"] < run["wall_ns"]
        return run["recording_ns"]

    usual = estimate(1_000_000)
    assert 10 * estimate(1_000_000, "--start-paused") < usual < estimate(8_000_000) / 3
    assert usual < estimate(1_000_000, "--level=all") / 2


def test_the_estimate_leaves_the_program_time_for_its_own_locks(tmp_path):
    operations, least_ns = 2_000_000, 3
    subject = BUILD / "benchmarks/lockbench", "free", str(operations)
    result = record(tmp_path, *subject, options=["--no-samples", "--level=all"])
    own = "SELECT end_ns - start_ns - recording_ns FROM threads ORDER BY recording_ns DESC LIMIT 1"
    assert value(result, own) > operations * least_ns
