"""`check`: what it draws, what it finds, and what it says."""

import json
import shlex

import pytest

from harness import KERNELS, logged_calls
from interposed import interposed
from processes import launch

PLANTED = ("--kernel", KERNELS / "planted.cl", "--mode", "vectors")
ONE_PROGRAM = ("--impl", "opencl_base", "--mode", "table", "--range", 1)


def checked(program, *arguments, env=None):
    done = launch(program, "check", "--json", *arguments, env=env)
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()]


def cases_of(records):
    return [(record["input_digest"], record["options"]) for record in records]


def test_draws_cover_the_hard_cases(executable):
    status, records = checked(executable("conv2d"), "--impl", "cpu")
    assert (status, len(records)) == (0, 60)
    assert {record["status"] for record in records} == {"pass"}
    for name, count in [("border", 6), ("type", 3), ("out-type", 4), ("channels", 4)]:
        assert len({record["options"][name] for record in records}) == count
    assert len({record["random"]["pattern"] for record in records}) == 4
    sizes = [record["dataset"].removeprefix("random:").split("x") for record in records]
    assert ["1", "1"] in sizes
    assert {int(width) % 16 for width, _ in sizes if int(width) > 14} >= {15, 0, 1}


def test_seed_decides_the_cases(sad):
    first, again, other = (
        cases_of(checked(sad, "--impl", "cpu", "--cases", 8, *seed)[1])
        for seed in ([], [], ["--seed", 2])
    )
    assert first == again != other


def test_given_options_and_bound_hold(sad):
    _, records = checked(sad, "--impl", "cpu", "--mode", "vectors", "--max-work", 30000)
    assert {record["options"]["mode"] for record in records} == {"vectors"}
    assert max(record["work"]["operations"] for record in records) <= 30000


def test_cases_share_a_program_that_is_built_from_source(sad, tmp_path):
    log = tmp_path / "calls"
    done = launch(sad, "check", *ONE_PROGRAM, "--cases", 10, env=interposed(log=log))
    assert (done.returncode, done.stdout.split()) == (0, ["sad", "opencl_base", "10", "passed"])
    calls = logged_calls(log)
    assert calls.count("clCreateProgramWithSource") == 1
    assert "clCreateProgramWithBinary" not in calls


@pytest.mark.slow
def test_settings_and_bands_are_drawn(sad):
    status, records = checked(sad, "--impl", "opencl_tuned", "--cases", 40)
    assert status == 0
    assert {record["settings_source"] for record in records} == {"builtin", "given"}
    assert max(record["bands"] for record in records) > 1


def test_nothing_run_is_no_success(sad):
    arguments = ("check", "--impl", "opencl_base_tex", "--cases", 2)
    done = launch(sad, *arguments, env=interposed(no_images=1))
    assert done.returncode == 77
    assert "has no image support" in done.stdout
    assert "nothing was checked" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["--impl", "fast"], 4),
        (["--device", "99"], 64),
        (["--range", "0"], 64),
        (["-C"], 64),
        (["--kernel", "lost.cl"], 65),
    ],
)
def test_misuse_is_refused_before_any_case(sad, arguments, status):
    assert checked(sad, *arguments) == (status, [])


@pytest.mark.slow
def test_hang_is_bounded(sad):
    status, records = checked(sad, *ONE_PROGRAM, "--timeout", 2, env=interposed(hang=1))
    assert (status, [record["status"] for record in records]) == (2, ["timeout"])
    assert " --timeout 2 " in records[0]["reason"].splitlines()[-1]


def test_crash_is_reported(sad):
    status, records = checked(sad, *ONE_PROGRAM, env=interposed(crash=1))
    assert (status, records[-1]["dataset"]) == (2, "random:1x1")
    assert records[-1]["reason"].startswith("crashed")


def test_failure_is_shrunk_to_a_line_that_repeats_it(sad, parboil):
    bug = ("--build-options", "-DBUG=THIRD_COLUMN_UNWRITTEN")
    done = launch(sad, "check", *PLANTED, "--range", 1, *bug)
    *_, reason, line = (text.strip() for text in done.stdout.splitlines())
    command = shlex.split(line)
    assert done.returncode == 3
    assert command[:5] == ["./parboil", "run", "sad", "opencl_base", "random:33x1"]
    repeated = parboil(*command[1:])
    assert repeated.returncode == 3
    assert reason in repeated.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bug", "cause"),
    [
        ("RIGHT_EDGE_OFF_BY_ONE", "but should be"),
        ("TOP_EDGE_UNCLAMPED", "but should be"),
        ("COST_OVERFLOWS", "but should be"),
        ("PIXELS_SIGNED", "--depth 16"),
        ("LAST_OFFSET_MISSED", "but should be"),
        ("TIES_GO_TO_THE_LAST", "but should be"),
        ("THIRD_COLUMN_UNWRITTEN", "column 2"),
        ("WRITE_PAST_THE_END", 'a stray write, 0 bytes past the buffer "vectors"'),
        ("WRITE_BEFORE_THE_START", 'a stray write, 4 bytes before the buffer "vectors"'),
    ],
)
def test_planted_bug_is_found(sad, bug, cause):
    status, records = checked(sad, *PLANTED, "--range", 2, "--build-options", f"-DBUG={bug}")
    assert (status, records[-1]["status"]) == (3, "mismatch")
    assert cause in records[-1]["reason"]


@pytest.mark.slow
def test_kernel_with_no_bug_passes(sad):
    status, records = checked(sad, *PLANTED, "--range", 2)
    assert (status, len(records)) == (0, 60)
