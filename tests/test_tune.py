"""The `tune` job. The toy benchmark's levels differ fourfold in time, far beyond any noise."""

import json
import os
import signal
import subprocess
import time

import pytest

from processes import launch
from runner_helpers import read_records

CASE = ["--impl", "opencl_tuned", "--dataset", "random:40x40", "--device", "cpu"]


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    """No tuned settings pass between tests, but PoCL's compiled kernels do."""
    monkeypatch.setenv("POCL_CACHE_DIR", f"{os.environ['XDG_CACHE_HOME']}/pocl/kcache")
    monkeypatch.setenv("POCL_MAX_PTHREAD_COUNT", "1")  # Leaves the other cores to other tests.
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


def tune(program, *options):
    done = launch(program, "tune", *CASE, "--json", *options)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("\n") == 1
    return json.loads(done.stdout)


def settings_in_use(program, *options):
    record = json.loads(launch(program, *CASE, "--json", "--samples", 1, *options).stdout)
    assert record["status"] == "pass", record["reason"]
    return record["settings_source"], record["settings"]


def test_the_winner_is_kept_and_later_replaced_or_cleared(toy):
    first = tune(toy, "--fastest", 4)
    assert (first["outcome"], first["cache"]) == ("tuned", "stored")
    assert (first["tried"], first["exhausted"], first["dropped"]) == (5, True, [])
    assert first["builtin"]["settings"] == {"level": "2"}
    assert first["gain"] > 1
    assert settings_in_use(toy) == ("tuned", {"level": "4"})
    assert settings_in_use(toy, "--settings", "builtin") == ("builtin", {"level": "2"})

    assert tune(toy, "--fastest", 1)["resumed"] == 0
    assert settings_in_use(toy) == ("tuned", {"level": "1"})

    last = tune(toy, "--fastest", 2)
    assert (last["outcome"], last["cache"], last["gain"]) == ("builtin", "cleared", 1)
    assert settings_in_use(toy) == ("builtin", {"level": "2"})


@pytest.mark.slow
def test_the_search_follows_a_direction_that_helps(toy, tmp_path):
    done = launch(toy, "tune", *CASE, "--fastest", 4, "--no-cache")
    tried = [line.split()[-1] for line in done.stdout.splitlines() if " ms  level=" in line]
    assert tried[0] == "level=2"
    assert tried.index("level=4") == tried.index("level=3") + 1 <= 3
    assert "times as fast" in done.stdout
    assert "Not kept" in done.stdout
    assert not (tmp_path / "parboil").exists()


def test_faulty_candidates_are_dropped_although_they_are_fastest(toy):
    summary = tune(toy, "--faults", "offered", "--fastest", 3, "--budget", 30)
    reasons = {entry["settings"]["fault"]: entry["reason"] for entry in summary["dropped"]}
    reasons.pop("none", None)  # The slowest levels may rightly be given up too.
    assert reasons.keys() == {"crash", "hang", "wrong", "wrong_when_large"}
    assert "crashed" in reasons["crash"]
    assert "given up" in reasons["hang"]
    assert reasons["wrong"] == reasons["wrong_when_large"] == "wrong at x 2, y 0"
    assert summary["tuned"]["settings"] == {"fault": "none", "level": "3"}


@pytest.mark.slow
def test_right_settings_replace_wrong_builtin_ones(toy):
    summary = tune(toy, "--faults", "builtin", "--budget", 30)
    assert summary["builtin"]["reason"] == "wrong at x 2, y 0"
    assert "kernel_ms" not in summary["builtin"]
    assert summary["gain"] is None
    assert settings_in_use(toy, "--faults", "builtin") == ("tuned", {"fault": "none", "level": "2"})


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (["--build-options", "-cl-no-such-option"], "no settings that were tried work"),
        (["--burst", 100000, "--timeout", 1], "larger --timeout"),
    ],
)
def test_a_tuning_that_fails_leaves_the_earlier_winner(toy, slip, message):
    assert tune(toy, "--fastest", 4)["cache"] == "stored"
    done = launch(toy, "tune", *CASE, *slip)
    assert done.returncode == 2
    assert message in done.stderr
    assert settings_in_use(toy) == ("tuned", {"level": "4"})


def test_an_interrupted_search_resumes(toy):
    command = [toy, "tune", *CASE, "--fastest", "5"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as first:
        trials = (line for line in first.stdout if " ms  " in line)
        finished = [next(trials).split()[-1] for _ in range(3)]
        first.send_signal(signal.SIGKILL)
    assert settings_in_use(toy)[0] == "builtin"

    assert tune(toy, "--fastest", 5, "--timeout", 50)["resumed"] == 0

    second = launch(*command).stdout
    search = second[: second.index("Candidates: 5 tried")]
    assert "resuming an interrupted search" in search
    assert not any(settings in search for settings in finished[1:])
    assert settings_in_use(toy) == ("tuned", {"level": "5"})


def test_the_budget_stops_even_a_first_run_that_would_take_hours(toy):
    start = time.monotonic()
    done = launch(toy, "tune", *CASE, "--burst", 100000, "--fastest", 5, "--budget", 1)
    assert time.monotonic() - start < 60
    assert done.returncode == 2
    assert "larger --budget" in done.stderr


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--impl", "cpu"], 64, "runs on the host"),
        (["--impl", "opencl_base"], 64, "no settings to tune"),
        (["--impl", "fastest"], 4, "there is no version"),
        (["--settings", "lanes=2"], 64, "leave out --settings"),
        (["-C"], 64, "leave out -C"),
        (["--budget", "0"], 64, "above 0"),
        (["--range", "65"], 64, "--range takes"),
    ],
)
def test_refusals(executable, options, status, message):
    done = launch(executable("sad"), "tune", *CASE, *options)
    assert done.returncode == status
    assert message in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("benchmark", ["sad", "conv2d", "separable-conv"])
def test_a_run_uses_what_the_runner_found(parboil, benchmark):
    done = parboil("tune", benchmark, "default", "--budget", 15, "--json")
    assert done.returncode == 0, done.stderr
    summary = json.loads(done.stdout)
    run = parboil("run", benchmark, "opencl_tuned", "default", "--samples", 1, "--json")
    record = json.loads(run.stdout)
    assert record["status"] == "pass"
    assert record["settings"] == (summary["tuned"] or summary["builtin"])["settings"]
    assert record["settings_source"] == ("tuned" if summary["tuned"] else "builtin")


@pytest.mark.slow
def test_resume_runs_a_case_again_once_it_is_tuned(parboil, tmp_path):
    case = ["--version", "opencl_vector", "--device", "cpu"]
    batch = ["batch", "--benchmark", "conv2d", *case, "--samples", 1, "--settings", "tuned"]
    batch += ["-o", tmp_path / "results", "--resume"]
    parboil(*batch)
    summary = json.loads(
        parboil("tune", "conv2d", "default", *case, "--budget", 15, "--json").stdout
    )
    parboil(*batch)
    parboil(*batch)
    sources = [record["settings_source"] for record in read_records(tmp_path / "results")]
    assert sources == (["builtin", "tuned"] if summary["tuned"] else ["builtin"])
