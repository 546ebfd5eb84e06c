"""The commands that run one case, and the launcher under them."""

import json
import re
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from checkouts import copy_source
from processes import launch
from runner_helpers import (
    HOSTILE,
    assert_hang_ends,
    copy_tiny_dataset,
    hang,
    read_records,
    trap_case,
    wait_for_hang,
    write_script,
)

RUN = ["run", "sad", "base", "tiny", "--samples", "1"]


def test_run_prints_parboils_lines_from_any_folder(parboil, root, tmp_path):
    result = parboil(*RUN, "-o", "out.bin", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert re.match(r"IO {8}: \d+\.\d{6}\nKernel {4}: ", result.stdout)
    assert result.stdout.endswith("golden output\nPass\n")
    golden = root / "benchmarks/sad/golden/tiny.bin"
    assert (tmp_path / "out.bin").read_bytes() == golden.read_bytes()


@pytest.mark.parametrize(
    "words",
    [
        "sad base tiny -C -- --range 3",
        "sad base tiny default --range=3 --no-check",
        "-Cv sad base tiny -- --range 9 --range 3",
    ],
)
def test_options_reach_the_executable(parboil, words):
    record = json.loads(parboil("run", "--json", "--samples=1", *words.split()).stdout)
    assert (record["status"], record["options"]["range"]) == ("unchecked", 3)


def test_default_options_yield_to_the_command_line(parboil):
    defaults = {"PARBOIL_OPTIONS": "--json --samples 2 --label 'my board' --range 2"}
    record = json.loads(parboil(*RUN, env=defaults).stdout)
    assert (record["sample_count"], record["label"]) == (1, "my board")
    assert record["options"]["range"] == 2
    assert json.loads(parboil("devices", env=defaults).stdout)[0]["index"] == 0


@pytest.mark.parametrize(
    ("words", "status", "remedy"),
    [
        ("fry", 64, "compare-output"),
        ("run sad base", 64, "BENCHMARK VERSION DATASET"),
        ("run mri base tiny", 64, "conv2d"),
        ("run sad cuda tiny", 4, "opencl_base"),
        ("compile sad cuda", 4, "opencl_base"),
        ("clean sad cuda", 4, "opencl_base"),
        ("run sad base huge", 5, "tiny"),
        ("run sad base tiny vax", 64, "sanitize"),
        ("run sad base tiny --fast", 64, "--samples"),
        ("run sad base tiny --samples", 64, "needs a value"),
        ("run sad base tiny --timeout soon", 64, "a number above 0"),
        ("run sad base tiny -- --radius 3", 64, "range"),
        ("run sad base tiny --host -v", 64, "NAME[:PLATFORM]"),
        ("run sad base tiny --remote-env PATH", 64, "NAME=VALUE"),
        ("run sad base tiny -o /absent/a --trace /absent/a", 64, "its own file"),
        ("run sad base tiny -o /absent/a.png --picture /absent/a.png", 64, "its own file"),
        ("run sad base tiny -o /tmp/./absent.png --picture /tmp/absent.png", 64, "its own file"),
        ("run sad base tiny --trace /absent/a.png --picture /absent/a.png", 64, "its own file"),
        ("run sad base tiny -o /dev/null --picture /absent/a.png", 64, "an ordinary file"),
        ("run sad base tiny --picture /absent/a.png", 65, "cannot write"),
        ("run sad base tiny --impl cpu", 64, "BENCHMARK VERSION DATASET"),
        ("run sad base /dev/null", 5, "dataset add"),
        ("tune sad opencl_tuned tiny", 64, "help COMMAND"),
        ("devices --samples 1", 64, "--json"),
        ("compare-output sad random:9x9 out.bin", 64, "with files"),
    ],
)
def test_a_mistake_gets_one_message_and_its_status(parboil, words, status, remedy):
    result = parboil(*words.split())
    assert result.returncode == status
    assert remedy in result.stderr
    assert result.stderr.count("\n") == 1


def test_help_list_and_describe(parboil):
    commands = re.findall(r"^  (\S+)", parboil("help").stdout, re.MULTILINE)
    assert {"run", "batch", "compare", "clean"} <= set(commands)
    assert parboil("run", "--help").stdout == parboil("help", "run").stdout
    assert "--samples N" in parboil("help", "run").stdout
    assert "  sad\n" in parboil("list").stdout
    description = parboil("describe", "sad").stdout
    assert all(word in description for word in ("opencl_tuned", "--range", "tiny"))


def test_every_option_is_in_the_manual(parboil, root):
    manual = "".join(page.read_text() for page in (root / "docs").glob("*.md"))
    for command in ("run", "batch", "compare", "check", "tune", "export"):
        for names in re.findall(
            r"^  (-\w)?(?:, )?(--[\w-]+)", parboil("help", command).stdout, re.M
        ):
            assert any(name and name in manual for name in names), names


def test_datasets_are_found_by_name_and_by_path(parboil, root, tmp_path):
    folder = copy_tiny_dataset(root, tmp_path / "parboil/datasets/sad" / HOSTILE)
    for dataset, env in [
        (HOSTILE, {"PARBOIL_DATASETS": tmp_path / "parboil/datasets"}),
        (HOSTILE, {"XDG_DATA_HOME": tmp_path}),
        (f"{folder}/", {}),
    ]:
        result = parboil("run", "sad", "base", dataset, "--json", *RUN[4:], env=env, cwd=tmp_path)
        record = json.loads(result.stdout)
        assert (record["dataset"], record["status"], record["golden"]) == (HOSTILE, "pass", True)
    assert not (tmp_path / "injected").exists()


def test_a_users_dataset_hides_the_shipped_one_and_its_golden(parboil, root, tmp_path):
    golden = copy_tiny_dataset(root, tmp_path / "sad/tiny") / "output/out.bin"
    golden.write_bytes(golden.read_bytes()[:-2] + b"\xff\xff")
    result = parboil(*RUN, env={"PARBOIL_DATASETS": tmp_path})
    assert (result.returncode, result.stdout) == (3, "Mismatch\n")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ('"$@" | head -n 1; kill -SEGV $$', "signal 11"),
        ('"$@"; kill -ABRT $$', "signal 6"),
        ('"$@"; exit 2', "status 2"),
    ],
)
def test_a_process_that_ends_badly_leaves_no_time(parboil, tmp_path, body, reason):
    result = parboil(*RUN, "--json", env={"PROFILER": write_script(tmp_path / "wrap", body)})
    record = json.loads(result.stdout)
    assert (result.returncode, record["status"], record["kernel_ms"]) == (2, "failed", None)
    assert reason in record["reason"]
    assert record["input_digest"]


def test_other_output_passes_through_but_not_into_json(parboil, tmp_path):
    env = {"PROFILER": write_script(tmp_path / "wrap", '"$@"; echo 12 cycles')}
    assert re.fullmatch(r"12 cycles\n.*Pass\n", parboil(*RUN, env=env).stdout, re.DOTALL)
    result = parboil(*RUN, "--json", env=env)
    assert (json.loads(result.stdout)["status"], result.stderr) == ("pass", "12 cycles\n")


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 6), (signal.SIGKILL, -9)])
def test_no_process_outlives_the_runner(root, tmp_path, monkeypatch, sent, status):
    monkeypatch.setenv("PROFILER", str(trap_case(tmp_path, "base", hang(tmp_path))))
    with subprocess.Popen([root / "parboil", *RUN]) as runner:
        wait_for_hang(tmp_path)
        runner.send_signal(sent)
        assert runner.wait() == status
    assert_hang_ends(tmp_path)


def test_debug_starts_gdb_or_says_that_it_is_missing(parboil, executable, tmp_path):
    tools = {"PATH": tmp_path}
    for tool in ("sh", "make", "readlink"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    program = executable("sad", "default")
    executable("parboil", "default")
    result = parboil("debug", *RUN[1:], env=tools)
    assert result.returncode == 7
    assert "install gdb" in result.stderr
    write_script(tmp_path / "gdb", 'echo "$@"')
    assert f"--args {program} --impl base" in parboil("debug", *RUN[1:], env=tools).stdout


def test_check_appends_its_records(parboil, tmp_path):
    for _ in range(2):
        result = parboil("check", "sad", "cpu", "default", "--cases", 2, "-o", tmp_path / "checked")
        assert result.returncode == 0, result.stderr
    assert "schema" not in result.stdout
    assert [record["status"] for record in read_records(tmp_path / "checked")] == ["pass"] * 4


@pytest.mark.parametrize(
    ("sad", "others", "status"), [(0, 77, 0), (77, 77, 77), (3, 2, 3), (0, 2, 2)]
)
def test_check_combines_the_benchmarks_statuses(parboil, tmp_path, sad, others, status):
    body = f'case "$1" in */sad) exit {sad};; esac; exit {others}'
    env = {"PROFILER": write_script(tmp_path / "wrap", body)}
    assert parboil("check", env=env).returncode == status


def test_the_python_tools_get_the_dataset_and_golden(parboil, tmp_path):
    assert parboil(*RUN, "-o", "out.bin", "--picture", "out.png", cwd=tmp_path).returncode == 0
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")
    assert parboil("compare-output", "sad", "tiny", "out.bin", cwd=tmp_path).returncode == 0
    assert parboil("compare-output", "sad", "default", "out.bin", cwd=tmp_path).returncode != 0


def test_missing_python_is_named(parboil, tmp_path):
    result = parboil("report", "results", env={"PARBOIL_PYTHON": tmp_path / "absent"})
    assert result.returncode == 2
    assert "make setup" in result.stderr


@pytest.mark.slow
def test_runs_that_start_at_once_share_one_build(tmp_path):
    checkout = copy_source(tmp_path / "checkout")

    def run(*words):
        return launch(checkout / "parboil", *words)

    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: run(*RUN), range(3)))
    assert [result.stdout.splitlines()[-1:] for result in results] == [["Pass"]] * 3

    assert run("clean", "sad").returncode == 0
    assert not (checkout / "build/default/bin/sad").exists()
    (checkout / "benchmarks/sad/broken.c").write_text("not C")
    assert run(*RUN).returncode == 1


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("run sad opencl_base tiny --kernel mine -o mine", 64),
        ("run sad opencl_base tiny --binary mine --trace ./mine", 64),
        ("run sad base tiny --picture mine", 64),
        ("compare-output sad tiny mine --picture mine", 64),
        ("batch --benchmark sad --version base --dataset tiny -o mine", 65),
        ("check sad base -o mine", 65),
    ],
)
def test_a_slip_does_not_spoil_a_file(parboil, tmp_path, words, status):
    (tmp_path / "mine").write_text("a day's work")
    result = parboil(*words.split(), cwd=tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (status, 1)
    assert (tmp_path / "mine").read_text() == "a day's work"


def test_a_picture_is_not_drawn_over_the_output_through_a_link(parboil, tmp_path):
    output, picture = tmp_path / "out.npy", tmp_path / "p.png"
    picture.symlink_to(output)
    result = parboil("run", "conv2d", "cpu", "tiny", "-o", output, "--picture", picture)
    assert result.returncode == 64
    assert output.read_bytes().startswith(b"\x93NUMPY")
