"""`parboil batch` on this machine."""

import json
import os
import pty
import re
import resource
import signal
import subprocess

import pytest

from runner_helpers import (
    HOSTILE,
    QUICK,
    assert_hang_ends,
    copy_tiny_dataset,
    hang,
    read_records,
    trap_case,
    wait_for_hang,
)

RANGES = [*QUICK, "--sweep", "range=1,2,3"]


def ranges(records):
    return [record["options"].get("range") for record in records]


def batch(parboil, *arguments, **options):
    result = parboil("batch", "--json", *arguments, **options)
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_table_is_aligned_and_shows_speed_ups(parboil):
    result = parboil("batch", *QUICK, "--version", "cpu", "--repeat", 2)
    heading, base, cpu = result.stdout.splitlines()
    assert (result.returncode, result.stderr) == (0, "")
    assert heading.index("status") == base.index("pass") == cpu.index("pass")
    assert base.endswith(" 1.00x")
    assert len(heading) == len(base) == len(cpu)


def test_repeats_are_interleaved_and_appended(parboil, tmp_path):
    for _ in range(2):
        assert parboil("batch", *RANGES, "--repeat", 2, "-o", tmp_path / "r").returncode == 0
    assert ranges(read_records(tmp_path / "r")) == [1, 2, 3] * 4


def test_an_option_is_swept_only_where_it_exists(parboil):
    records = batch(parboil, *RANGES, "--benchmark", "conv2d", "--", "--border", "wrap")
    assert ranges(records) == [1, 2, 3, None]
    assert records[-1]["options"]["border"] == "wrap"


def test_a_setting_is_swept_only_where_it_exists(parboil, tmp_path):
    versions = "base,opencl_base,opencl_vector"
    env = {"PROFILER": trap_case(tmp_path, "", 'exec "$@" --plan-only')}
    arguments = ["--benchmark", "conv2d", "--dataset", "tiny", "--version", versions]
    result = parboil("batch", *arguments, "--sweep", "vector=1,4", "--json", env=env)
    records = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(record["version"], record["variant"]) for record in records] == [
        ("base", {}),
        ("opencl_base", {}),
        ("opencl_vector", {"settings": {"vector": "1"}}),
        ("opencl_vector", {"settings": {"vector": "4"}}),
    ]
    assert result.returncode == 77  # All were skipped, so none ran.


def test_host_versions_run_once_and_others_on_every_device(parboil):
    two_devices = {"POCL_DEVICES": "pthread basic"}
    arguments = [*QUICK, "--version", "opencl_base", "--platform", "Portable Computing Language"]
    records = batch(parboil, *arguments, env=two_devices)
    assert [record["version"] for record in records] == ["base", "opencl_base", "opencl_base"]
    assert len({record["device"]["index"] for record in records}) == 3
    assert parboil("batch", *arguments, "--label", "one", env=two_devices).returncode == 64


def test_without_a_driver_the_host_versions_still_run(parboil, tmp_path):
    no_driver = {"OCL_ICD_VENDORS": tmp_path, "OCL_ICD_FILENAMES": None}
    result = parboil("batch", *QUICK, "--version", "opencl_base", env=no_driver)
    assert re.search(r" base .* pass .*\n.* opencl_base .* failed .*OpenCL", result.stdout)
    assert result.returncode == 2


@pytest.mark.parametrize(
    ("words", "status", "remedy"),
    [
        ("--benchmark mri", 64, "conv2d"),
        ("--version cuda", 4, "opencl_base"),
        ("--dataset huge", 5, "tiny"),
        ("--device abacus", 64, "abacus"),
        ("--sweep range", 64, "NAME=a,b,c"),
        ("--sweep rnage=1,2", 64, "rnage"),
        ("-- --border wrap", 64, "range"),
        ("--shard 0/2", 64, "from 1 to N"),
        ("--repeat 0", 64, "from 1"),
        ("--resume", 64, "-o FILE"),
        ("--suite absent", 64, "nexus5"),
        ("-o /", 65, "cannot write"),
    ],
)
def test_a_mistake_stops_the_batch_before_it_runs(parboil, words, status, remedy):
    result = parboil("batch", *QUICK, *words.split())
    assert (result.returncode, result.stdout) == (status, "")
    assert remedy in result.stderr


def test_a_crash_is_a_row_and_the_batch_goes_on(parboil, tmp_path):
    env = {"PROFILER": trap_case(tmp_path, "--range 2", "kill -SEGV $$")}
    result = parboil("batch", *RANGES, env=env)
    assert re.search(r"pass .*\n.* failed .* signal 11 .*\n.* pass", result.stdout)
    assert result.returncode == 2


def test_a_hang_times_out_and_the_batch_goes_on(parboil, tmp_path):
    env = {"PROFILER": trap_case(tmp_path, "--range 2", hang(tmp_path))}
    result = parboil("batch", *RANGES, "--timeout", 2, "-o", tmp_path / "r", env=env)
    statuses = [record["status"] for record in read_records(tmp_path / "r")]
    assert (result.returncode, statuses) == (2, ["pass", "timeout", "pass"])
    assert_hang_ends(tmp_path)


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 6), (signal.SIGKILL, -9)])
def test_a_stopped_batch_resumes(parboil, root, tmp_path, sent, status):
    arguments = ["batch", *RANGES, "--repeat", "2", "-o", tmp_path / "r"]
    env = os.environ | {"PROFILER": trap_case(tmp_path, "--range 3", hang(tmp_path))}
    with subprocess.Popen([root / "parboil", *arguments], env=env) as runner:
        wait_for_hang(tmp_path)
        runner.send_signal(sent)
        assert runner.wait() == status
    assert_hang_ends(tmp_path)
    assert ranges(read_records(tmp_path / "r")) == [1, 2]
    for _ in range(2):
        result = parboil(*arguments, "--resume")
        assert (result.returncode, result.stdout.count(" pass ")) == (0, 3)
        assert ranges(read_records(tmp_path / "r")) == [1, 2, 3, 1, 2, 3]


def test_a_full_disk_loses_nothing_and_leaves_a_line_that_resume_passes_over(parboil, tmp_path):
    results = tmp_path / "r"
    arguments = ["batch", *RANGES, "-o", results]
    room = len(parboil("batch", *QUICK, "--json").stdout) * 3 // 2
    result = parboil(
        *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    assert result.returncode == 65
    assert ranges([json.loads(result.stderr.splitlines()[0])]) == [2]
    before = results.read_text()
    assert not before.endswith("\n")

    result = parboil(*arguments, "--resume")
    assert result.returncode == 0
    assert "cut short" in result.stderr
    assert results.read_text().startswith(before + "\n")
    assert ranges(map(json.loads, results.read_text().splitlines()[2:])) == [2, 3]


def test_resume_reruns_a_kernel_that_changed(parboil, tmp_path):
    kernel, results = tmp_path / "mine.cl", tmp_path / "r"
    case = ["--benchmark", "sad", "--version", "opencl_base", "--dataset", "tiny", "--device", "0"]
    for source in ("#error first", "#error first", "#error second"):
        kernel.write_text(source)
        parboil("batch", *case, "--kernel", kernel, "-o", results, "--resume")
    first, second = read_records(results)
    assert ("first" in first["reason"], "second" in second["reason"]) == (True, True)


def test_resume_reruns_a_dataset_that_changed(parboil, root, tmp_path):
    folder = copy_tiny_dataset(root, tmp_path / HOSTILE)
    arguments = [*QUICK, "--dataset", folder, "-o", tmp_path / "r", "--resume"]
    assert len(batch(parboil, *arguments)) == 2
    (folder / "output/out.bin").unlink()
    assert [record["dataset"] for record in batch(parboil, *arguments)] == [HOSTILE]
    assert HOSTILE in parboil("batch", *arguments).stdout


def test_resume_refuses_a_newer_schema(parboil, tmp_path):
    (tmp_path / "r").write_text('{"schema": 2}\n')
    assert parboil("batch", *QUICK, "-o", tmp_path / "r", "--resume").returncode == 65
    assert (tmp_path / "r").read_text() == '{"schema": 2}\n'


def test_shards_cover_each_case_once(parboil):
    shards = [ranges(batch(parboil, *RANGES, "--shard", f"{part}/2")) for part in (1, 2)]
    assert shards == [[1, 3], [2]]


SUITE = """# Sam's ranges
--benchmark sad --dataset tiny   # That's the smallest.
--version base --samples 1

[near]
--sweep range=1,2
[far] --range 5
[near again]
--range 2
"""


@pytest.mark.parametrize(
    "text", [SUITE, "\ufeff" + SUITE.replace("\n", "\r\n"), SUITE.replace("\n", "\r")]
)
def test_a_suite_has_sections_that_the_command_line_overrides(parboil, tmp_path, text):
    (tmp_path / "mine").write_bytes(text.encode())
    assert ranges(batch(parboil, "--suite", tmp_path / "mine")) == [1, 2, 5]
    assert ranges(batch(parboil, "--suite", tmp_path / "mine", "--range", 7)) == [7]


@pytest.mark.parametrize("line", ["--sweep range=1, 2", "--repeat 3", "--label 'open", "title"])
def test_a_bad_suite_is_refused_by_line(parboil, tmp_path, line):
    (tmp_path / "mine").write_text(f"--benchmark sad\n{line}\n")
    result = parboil("batch", "--suite", tmp_path / "mine")
    assert result.returncode == 65
    assert "mine:2: " in result.stderr


def test_an_empty_suite_does_not_mean_everything(parboil, tmp_path):
    (tmp_path / "mine").write_text("# To do\n")
    assert parboil("batch", *QUICK, "--suite", tmp_path / "mine").returncode == 65


def test_the_nexus5_suite_runs(parboil):
    (record,) = batch(parboil, "--suite", "nexus5", "--shard", "1/1000", "--samples", 1)
    assert (record["dataset"], record["version"]) == ("nexus5", "opencl_vector")


def test_progress_shows_on_a_terminal(root):
    screen, terminal = pty.openpty()
    subprocess.run([root / "parboil", "batch", *RANGES], stderr=terminal, check=True)
    os.close(terminal)
    with os.fdopen(screen, "rb") as shown:
        assert re.search(rb"3 of 3: sad base, about \d+:\d\d left", shown.read1())
