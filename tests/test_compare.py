"""`parboil compare`, on records that have only the required fields."""

import json
import random

import pytest

from runner_helpers import HOSTILE


def record(time=1.0, status="pass", width=0.002, **fields):
    times = {"median": time, "min": time, "ci_low": time - width, "ci_high": time + width}
    return {
        "schema": 1,
        "benchmark": "sad",
        "version": "opencl_base",
        "dataset": "default",
        "options": {"range": 16, "mode": "table"},
        "device": {"name": "Mali", "driver": "1"},
        "status": status,
        "reason": None if status == "pass" else "it broke",
        "kernel_ms": times if status in ("pass", "unchecked") else None,
    } | fields


def runs(*times, **fields):
    return [record(time, **fields) for time in times]


def lines(records):
    return "".join(json.dumps(each) + "\n" for each in records)


@pytest.fixture
def compare(parboil, tmp_path):
    def run(old, new, *options):
        for name, content in (("old", old), ("new", new)):
            (tmp_path / name).write_text(content if isinstance(content, str) else lines(content))
        return parboil("compare", "old", "new", *options, cwd=tmp_path)

    return run


def tally(result):
    """The summary's counts, and the exit status."""
    summary = next(line for line in result.stdout.splitlines() if "threshold" in line)
    return summary.split(";")[0], result.returncode


STEADY = runs(1, 1.01, 0.99)


@pytest.mark.parametrize(
    ("old", "new", "verdict", "status"),
    [
        (STEADY, runs(1.02, 1.01, 1), "same", 0),
        (STEADY, runs(1.2, 1.21, 1.19), "slower", 8),
        (STEADY, runs(0.8, 0.81, 0.79), "faster", 0),
        (STEADY, runs(1, 1.01, 9), "same", 0),
        (STEADY, runs(1.2, 1.21, 0.5), "slower", 8),
        (runs(1, 1.01, 9), runs(1.2, 1.21, 1.19), "slower", 8),
        (runs(1, 1, 1, 1, 2, 2, 2, 2), runs(1.2, 1.2, 1.2, 2.4, 2.4, 2.4), "slower", 8),
        (runs(1, 1, 1, 1, 1, 1), runs(1, 1, 1, 2, 2, 2), "unclear", 0),
        (STEADY, [*runs(2, 2), record(kernel_ms={"median": 2, "min": 1})], "unclear", 0),
        (STEADY, runs(2, 2, 2, kernel_ms={"median": 2, "min": 1}), "slower", 8),
        (runs(0.8, 1, 1.3), runs(0.9, 1.1, 1.4), "unclear", 0),
        (STEADY, [*STEADY, record(status="mismatch")], "fails", 8),
        (STEADY, [record(status="timeout")], "fails", 8),
        (STEADY, [record(status="skipped")], "skipped", 8),
        (STEADY, [], "missing", 8),
        (STEADY, [record(status="unchecked")], "missing", 8),
        (STEADY, STEADY + runs(9, 9, 9, 9, status="unchecked"), "same", 0),
        ([record(status="failed")], STEADY, "new", 0),
        (runs(0), runs(1), "unclear", 0),
    ],
)
def test_verdicts(compare, old, new, verdict, status):
    assert tally(compare(old, new)) == (f"1 {verdict}", status)


def test_the_threshold_can_be_set(compare):
    assert tally(compare(STEADY, runs(1.2, 1.2, 1.2), "--threshold", "30%")) == ("1 same", 0)


def test_few_repeats_fall_back_on_intervals_and_say_so(compare):
    result = compare(runs(1), runs(1.2))
    assert tally(result) == ("1 slower", 8)
    assert "fewer than 3 repeats" in result.stdout
    assert tally(compare(runs(1, width=0.1), runs(1.2, width=0.1))) == ("1 unclear", 0)
    assert "fewer" not in compare(STEADY, STEADY).stdout


def test_noise_between_processes_is_no_alarm_and_hides_no_slowdown(compare):
    noise = random.Random(1)

    def cases(factor):
        return [
            record(factor * noise.lognormvariate(0, 0.05) * noise.choice([1] * 19 + [2]), dataset=n)
            for n in map(str, range(100))
            for _ in range(8)
        ]

    assert compare(cases(1), cases(1)).returncode == 0
    assert compare(cases(1), cases(1.2)).stdout.count(" slower ") >= 95


@pytest.mark.parametrize(
    ("before", "after", "pairs"),
    [
        ({}, {"device": {"name": "Mali", "driver": "2"}, "build": {"commit": "abc"}}, True),
        ({}, {"options": {"mode": "table", "range": 16}}, True),
        ({}, {"variant": {"kernel": "mine.cl"}}, True),
        ({"input_digest": "1"}, {"input_digest": "1", "dataset": "renamed"}, True),
        ({"label": "ci", "host": "a"}, {"label": "ci", "host": "b"}, True),
        ({"input_digest": "1"}, {"input_digest": "2"}, False),
        ({"host": "a"}, {"host": "b"}, False),
        ({}, {"options": {"mode": "table", "range": 8}}, False),
        ({}, {"device": {"name": "Mali", "driver": "1", "index": 1}}, False),
    ],
)
def test_what_identifies_a_case(compare, before, after, pairs):
    expected = ("1 same", 0) if pairs else ("1 new, 1 missing", 8)
    assert tally(compare(runs(1, **before), runs(1, **after))) == expected


def test_variants_in_one_file_are_kept_apart(compare):
    narrow, wide = ({"variant": {"settings": {"vector": width}}} for width in "14")
    result = compare(runs(1, **narrow) + runs(2, **wide), runs(1, **wide) + runs(1, **narrow))
    assert tally(result) == ("1 faster, 1 same", 0)


def test_tuned_runs_are_not_repeats_of_builtin_ones(compare):
    builtin, tuned = ({"variant": {}, "settings_source": name} for name in ("builtin", "tuned"))
    result = compare(runs(2, **builtin) + runs(1, **tuned), runs(2, **builtin) + runs(2, **tuned))
    assert tally(result) == ("1 same, 1 slower", 8)
    assert "settings=tuned" in result.stdout


@pytest.mark.parametrize("choice", ["0,1", "cpu,GPU", "xeon,touch", "box:0,box:1"])
def test_two_devices(compare, parboil, tmp_path, choice):
    cpu = {"name": "Xeon 1", "driver": "1", "index": 0, "type": "cpu"}
    gpu = {"name": HOSTILE, "driver": "1", "index": 1, "type": "gpu"}
    both = runs(4, device=cpu, host="box") + runs(1, device=gpu, host="box")
    assert tally(compare(both, both, "--device", choice)) == ("1 faster", 0)
    assert tally(parboil("compare", tmp_path / "old", "--device", choice)) == ("1 faster", 0)
    result = compare(both, both, "--device", "box,tpu")
    assert result.returncode == 64
    assert "Xeon 1" in result.stderr


def test_names_stay_text(compare):
    named = runs(1, dataset=HOSTILE, device={"name": "\x1b[2J" + HOSTILE, "driver": "1"})
    output = compare(named, named).stdout
    assert output.count(HOSTILE) == 2
    assert "\x1b" not in output


@pytest.mark.parametrize("joint", ["\n", ""])
def test_a_half_written_line_costs_no_other_record(compare, joint):
    cut = lines(runs(9))[:70]
    result = compare(STEADY, cut + joint + lines(STEADY) + cut)
    assert tally(result) == ("1 same", 0)
    assert "fewer" not in result.stdout
    assert result.stderr.count("cut short") == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (runs(1, schema=2), "newer"),
        ("benchmark,version\n", "not a record"),
        (runs(1, status="unchecked"), "left out"),
    ],
)
def test_files_that_cannot_be_compared(compare, content, cause):
    result = compare(content, content)
    assert result.returncode == 65
    assert cause in result.stderr


def test_only_the_options_that_differ_are_shown(compare):
    cases = [record(), record(options={"range": 8, "mode": "table"})]
    table = compare(cases, cases).stdout
    assert ("range=8" in table, "range=16" in table, "mode=" in table) == (True, True, False)


def test_an_empty_baseline_gets_a_warning(compare):
    assert "old has no checked record" in compare("", STEADY).stderr
