"""The `export` job, and the program that it writes."""

import json
import os
import resource
import signal

import pytest

from interposed import interposed
from processes import launch

TOY_CASE = ["--impl", "opencl_tuned", "--dataset", "random:12x10", "--samples", "1"]
STRICT = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]


def compile_export(folder):
    built = launch("cc", *STRICT, "main.c", "-lOpenCL", cwd=folder)
    assert (built.returncode, built.stderr) == (0, "")
    return folder / "a.out"


def run_export(folder):
    compile_export(folder)
    return launch("./a.out", cwd=folder)


def assert_passes(done):
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Pass"), done.stdout
    assert "Kernel time" in done.stdout


def assert_mismatches(done, message):
    assert (done.returncode, done.stdout.splitlines()[-1]) == (3, "Mismatch"), done.stdout
    assert message in done.stdout
    assert "Kernel time" not in done.stdout


def test_bands_scratch_structs_and_unwritten_padding(toy, tmp_path):
    folder = tmp_path / 'new/"odd" name'
    done = launch(toy, "export", *TOY_CASE, "--band-rows", 4, "-o", folder, "--json")
    record = json.loads(done.stdout)
    assert (done.returncode, record["status"], record["bands"]) == (0, "pass", 3)
    assert json.loads((folder / "record.json").read_text()) == record
    assert "--kernel kernel.cl --settings level=2" in (folder / "README.txt").read_text()
    program = compile_export(folder)
    assert_passes(launch(program, cwd=tmp_path))

    missing = launch(program, 99)
    assert missing.returncode == 77
    assert f"Device 0: {record['device']['name']}" in missing.stdout

    output = bytearray((folder / "output.raw").read_bytes())
    output[300] ^= 1  # In the second band.
    (folder / "output.raw").write_bytes(output)
    assert_mismatches(launch(program), "differs from output.raw, first at byte 300")


def test_a_gpu_with_an_odd_name_and_a_broken_clock(toy, tmp_path):
    env = os.environ | interposed(gpu=1, name='*/ "GPU" %s \\ ??/ \u00e9\n#error', time="zero")
    assert launch(toy, "export", *TOY_CASE, "-o", tmp_path, env=env).returncode == 0
    program = compile_export(tmp_path)
    done = launch(program, env=env)
    assert_passes(done)
    assert "Kernel time: 0.000000" not in done.stdout
    assert launch(program).returncode == 77
    assert_passes(launch(program, 0))


def test_a_crash_while_saving_leaves_no_files(toy, tmp_path):
    env = os.environ | interposed(crash=9)  # Three bands of two launches run, and one is saved.
    done = launch(toy, "export", *TOY_CASE, "--band-rows", 4, "-o", tmp_path, env=env)
    assert done.returncode == -signal.SIGKILL
    assert list(tmp_path.iterdir()) == []


def test_a_mismatch_becomes_a_bug_report(toy, tmp_path):
    done = launch(toy, "export", *TOY_CASE, "--faults", "builtin", "-o", tmp_path)
    assert done.returncode == 3
    assert "as a bug report" in done.stdout
    assert "WRONG: wrong at x 2, y 0" in (tmp_path / "README.txt").read_text()
    assert_mismatches(run_export(tmp_path), "just as when it was exported: wrong at x 2, y 0")


def test_a_users_kernel_that_writes_past_its_buffer(toy, root, tmp_path):
    source = (root / "tests/toy/toy.cl").read_text()
    stray = "output[get_global_size(1) * (width + PADDING) + 2] = 0;"
    (tmp_path / "stray.cl").write_text(source.replace("output[y", f"{stray}\noutput[y"))
    done = launch(toy, "export", *TOY_CASE, "--kernel", "stray.cl", "-o", "report", cwd=tmp_path)
    assert done.returncode == 3
    assert_mismatches(run_export(tmp_path / "report"), 'stray write, 8 bytes past "output"')


def test_images_and_odd_build_options(executable, tmp_path):
    case = ["--impl", "opencl_base_tex", "--dataset", "random:32x16", "--range", 2, "--samples", 1]
    odd = ["--build-options", "-cl-mad-enable -DUNUSED -I??/"]
    assert launch(executable("sad"), "export", *case, *odd, "-o", tmp_path).returncode == 0
    kernels = (tmp_path / "kernel.cl").read_text()
    assert "#define SEARCH_RANGE 2\n" in kernels
    assert "#define UNUSED 1\n" in kernels
    assert "#include" not in kernels
    assert_passes(run_export(tmp_path))


@pytest.mark.parametrize("target", [".", "main.c"])
def test_nothing_is_overwritten(toy, tmp_path, target):
    (tmp_path / "main.c").write_text("mine")
    done = launch(toy, "export", *TOY_CASE, "-o", target, cwd=tmp_path)
    assert done.returncode in (64, 65)
    assert "give a new or empty folder" in done.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("main.c", "mine")]


def test_a_full_disk_leaves_nothing(toy, tmp_path):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4 << 20, 4 << 20))

    large = ["--dataset", "random:1200x1000", "--faults", "builtin"]  # A fault has no delay.
    done = launch(toy, "export", *TOY_CASE, *large, "-o", tmp_path / "out", preexec_fn=limit_files)
    assert done.returncode == 65
    assert "cannot write" in done.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ([], 64, "needs -o FOLDER"),
        (["-o", "out", "--impl", "cpu"], 64, "runs on the host"),
        (["-o", "out", "--builtin"], 64, "needs the kernels' source"),
        (["-o", "out", "-C"], 64, "leave out -C"),
        (["-o", "out", "--kernel", "missing.cl"], 65, "cannot read missing.cl"),
    ],
)
def test_refusals_leave_nothing(executable, tmp_path, options, status, message):
    done = launch(executable("sad"), "export", "--dataset", "random:16x16", *options, cwd=tmp_path)
    assert done.returncode == status
    assert message in done.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize("version", ["opencl_base", "opencl_tuned"])
@pytest.mark.parametrize("benchmark", ["sad", "conv2d", "separable-conv"])
def test_every_benchmark_leaves_and_comes_back(parboil, tmp_path, benchmark, version):
    case = [benchmark, version, "tiny", "--samples", 1, "--settings", "builtin"]
    done = parboil("export", *case, "-o", tmp_path)
    assert done.returncode == 0, done.stderr
    assert_passes(run_export(tmp_path))
    for option, name in [("--kernel", "kernel.cl"), ("--binary", "kernel.bin")]:
        record = json.loads(parboil("run", *case, option, tmp_path / name, "--json").stdout)
        assert record["status"] == "pass", record["reason"]
