"""Whatever a driver does wrong, the status is right, the cause is named and no time is false."""

import json

import pytest

from harness import ONCE, SMALL, logged_calls, own_cache, record_of
from interposed import interposed
from processes import launch

# Failures that leave the result and its time as they are.
TIDYING = ("clRelease", "clEnqueueUnmapMemObject")


def is_tolerated(calls):
    place = next(index for index, call in enumerate(calls) if call.startswith("failed "))
    failed = calls[place].removeprefix("failed ")
    rebuilt_from_source = "clCreateProgramWithSource" in calls[place:] and (
        "clCreateProgramWithBinary" in (failed, calls[place - 1])
    )
    draining = failed == "clFinish" and calls[place + 1] == "clReleaseMemObject"
    return failed.startswith(TIDYING) or rebuilt_from_source or draining


def fail_each_call(sad, folder, arguments, device, fresh_cache):
    log, output = folder / "calls", folder / "output"

    def run(number):
        output.write_text("as it was")
        cache = own_cache(folder / f"cache-{number if fresh_cache else 0}")
        env = interposed(log=log, fail=number, **device) | cache
        return record_of(sad, *arguments, "-o", output, env=env), logged_calls(log)

    run(-1)
    clean, all_calls = run(0)
    right = output.read_bytes()
    assert clean["status"] == "pass"
    for number, name in enumerate(all_calls, 1):
        record, calls = run(number)
        assert f"failed {name}" in calls
        assert not calls[-1].startswith("alive"), f"a leak after call {number}, {name}"
        if record["status"] == "pass":
            assert is_tolerated(calls), f"call {number}, {name}, failed unnoticed"
            assert output.read_bytes() == right
        else:
            assert (record["status"], record["exit_status"]) == ("failed", 2)
            assert f"{name} failed with CL_OUT_OF_RESOURCES" in record["reason"]
            assert output.read_text() == "as it was"


def test_each_call_fails_in_turn(sad, tmp_path):
    fail_each_call(sad, tmp_path, ONCE, {}, fresh_cache=False)


@pytest.mark.slow
def test_each_call_fails_in_turn_with_images_pinned_memory_and_an_empty_cache(sad, tmp_path):
    arguments = (*ONCE, "--impl", "opencl_base_tex", "--cold")
    fail_each_call(sad, tmp_path, arguments, {"gpu": 1, "buffer": 1 << 20}, fresh_cache=True)


@pytest.mark.parametrize("call", ["clEnqueueNDRangeKernel", "clFinish", "clGetEventInfo"])
def test_call_fails_while_sampling(sad, call):
    record = record_of(sad, *SMALL, "--samples", 50, env=interposed(call=call, fail=20))
    assert record["exit_status"] == 2
    assert call in record["reason"]


def test_failure_is_shown_to_people(sad):
    done = launch(sad, *ONCE, env=interposed(call="clEnqueueNDRangeKernel", fail=2))
    assert (done.returncode, done.stdout) == (2, "Run failed!\n")
    assert done.stderr == (
        "sad: clEnqueueNDRangeKernel failed with CL_OUT_OF_RESOURCES (-5), "
        "for the kernel larger_sad_calc_8\n"
    )


@pytest.mark.parametrize("fault", [{"corrupt": 1}, {"drop": 1}, {"drop": 2}, {"drop": 3}], ids=str)
@pytest.mark.parametrize("device", [{}, {"gpu": 1}], ids=["shared memory", "own memory"])
def test_wrong_result_is_a_mismatch(sad, fault, device):
    record = record_of(sad, *ONCE, "--dataset", "random:32x32", env=interposed(**fault, **device))
    assert (record["status"], record["exit_status"]) == ("mismatch", 3)


def test_earlier_samples_do_not_cover_for_the_last(sad):
    done = launch(sad, *SMALL, "--samples", 3, env=interposed(drop_resent=1))
    assert (done.returncode, done.stdout) == (3, "Mismatch\n")


def test_aborted_kernel_fails(sad):
    record = record_of(sad, *ONCE, env=interposed(unfinished=1))
    assert record["exit_status"] == 2
    assert "mb_sad_calc did not complete: CL_OUT_OF_RESOURCES" in record["reason"]


def test_event_that_lags_is_waited_for(sad):
    assert record_of(sad, *ONCE, env=interposed(lagging=1))["status"] == "pass"


def test_hang_times_out(sad):
    record = record_of(sad, *ONCE, "--timeout", 1, env=interposed(hang=1))
    assert (record["status"], record["exit_status"]) == ("timeout", 2)


def test_crash_costs_one_case(sad):
    case = json.dumps([str(word) for word in ONCE]) + "\n"
    done = launch(sad, "serve", input=3 * case, env=interposed(crash=4))
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [record["status"] for record in records] == ["pass", "failed", "pass"]
    assert records[1]["reason"].startswith("crashed")
    assert records[1]["device"] == records[0]["device"]


@pytest.mark.parametrize(
    ("fault", "note"),
    [
        ({"time": "absent"}, "stand still"),
        ({"time": "zero"}, "stand still"),
        ({"time": "backwards"}, "run backwards"),
        ({"time": "fast"}, "run fast"),
        ({"time": "slow"}, "run slow"),
        ({"resolution": 0}, "timer resolution of 0"),
    ],
    ids=str,
)
def test_lying_clock_gives_way_to_the_hosts(sad, fault, note):
    record = record_of(sad, *SMALL, "--samples", 5, "--no-limit", env=interposed(**fault))
    assert (record["status"], record["clock"]) == ("pass", "host")
    assert note in record["clock_note"]
    assert record["kernel_ms"]["min"] > 0
    assert {kernel["median_ms"] for kernel in record["kernels"]} == {None}


def test_device_clock_can_be_forced(sad):
    record = record_of(sad, *ONCE, "--clock", "device", env=interposed(time="zero"))
    assert (record["clock"], record["kernel_ms"]["median"]) == ("device", 0)
    assert "stand still" in record["clock_note"]


def test_wrong_probe_gives_no_limit(sad):
    done = launch(sad, "peak", "--json", env=interposed(corrupt=2))
    assert (done.returncode, done.stdout) == (3, "")
    assert "peak_multiply_add gave a wrong result" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "call", ["clCreateKernel", "clCreateBuffer", "clSetKernelArg", "clEnqueueReadBuffer"]
)
@pytest.mark.parametrize("number", [1, 2])
def test_call_fails_in_a_probe(sad, tmp_path, call, number):
    log = tmp_path / "calls"
    done = launch(sad, "peak", env=interposed(call=call, fail=number, log=log))
    assert (done.returncode, done.stdout) == (2, "")
    assert f"measuring the device's limits: {call} failed" in done.stderr
    assert not logged_calls(log)[-1].startswith("alive")
