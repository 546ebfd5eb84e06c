"""The harness's options, through a benchmark's executable."""

import itertools
import json
import shutil
import signal
import subprocess
import time

import pytest

from harness import ONCE, SMALL, logged_calls, record_of
from interposed import interposed
from processes import environment, launch

LAUNCHES_IN_A_PASS = 3
TWO_DEVICES = {"POCL_DEVICES": "pthread basic"}


def count_calls(sad, folder, call, *arguments, **device):
    log = folder / "calls"
    record = record_of(sad, *arguments, env=interposed(log=log, **device))
    assert record["status"] == "pass"
    return logged_calls(log).count(call)


def test_one_sample_launches_once(sad, tmp_path):
    assert count_calls(sad, tmp_path, "clEnqueueNDRangeKernel", *ONCE) == LAUNCHES_IN_A_PASS


@pytest.mark.parametrize("separator", [",", " ", ", "])
def test_every_given_setting_is_used(sad, separator):
    given = {"shape": "cpu", "lanes": "2", "streaming": "1"}
    text = separator.join(f"{name}={value}" for name, value in given.items())
    record = record_of(sad, *ONCE, "--impl", "opencl_tuned", "--plan-only", "--settings", text)
    assert record["variant"]["settings"] == given
    assert record["settings"].items() >= given.items()


def test_burst_repeats_the_pass(sad, tmp_path):
    launches = count_calls(sad, tmp_path, "clEnqueueNDRangeKernel", *ONCE, "--burst", 7)
    assert launches == 7 * LAUNCHES_IN_A_PASS


def test_cold_evicts_before_a_sample(sad, tmp_path):
    gpu = {"gpu": 1, "buffer": 1 << 20}
    assert count_calls(sad, tmp_path, "clEnqueueCopyBuffer", *ONCE, "--cold", **gpu) == 1
    assert record_of(sad, *ONCE, "--impl", "cpu", "--cold")["variant"] == {"cold": True}


def test_record_holds_the_samples_and_the_limit(sad):
    record = record_of(sad, *SMALL, "--samples", 300)
    times, limit = record["kernel_ms"], record["limit"]
    assert (record["sample_count"], len(record["samples_ms"])) == (300, 200)
    assert 0 < times["min"] <= times["ci_low"] <= times["median"] <= times["ci_high"]
    assert times["median"] < record["total_ms"]
    assert (record["clock"], record["clock_note"]) == ("device", None)
    assert len(record["kernels"]) == LAUNCHES_IN_A_PASS
    assert record["limit_ms"] == pytest.approx(
        limit["launch_ms"] + max(limit["memory_ms"], limit["arithmetic_ms"])
    )


def test_every_field_is_documented(sad, root):
    manual = (root / "docs/records.md").read_text()
    assert [name for name in record_of(sad, *ONCE) if f"`{name}`" not in manual] == []


def test_every_option_is_documented(sad, root):
    manual = (root / "docs/executables.md").read_text()
    own = json.loads(launch(sad, "describe").stdout)["options"]
    options = set(launch(sad, "--help").stdout.splitlines()[-1].split())
    options -= {f"--{option['name']}" for option in own}
    assert [option for option in options if option not in manual] == []


def test_host_clock_can_be_chosen(sad):
    record = record_of(sad, *ONCE, "--clock", "host")
    assert (record["clock"], record["clock_note"]) == ("host", None)


def test_unchecked_run_says_so(sad):
    done = launch(sad, *ONCE, "-C", env=interposed(corrupt=1))
    assert done.returncode == 0
    assert done.stdout.endswith("\nOutput was not checked for correctness\n")


def test_trace_is_in_the_trace_event_format(sad, tmp_path):
    record_of(sad, *ONCE, "--trace", tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    tracks = {event["args"]["name"]: event["tid"] for event in events if event["ph"] == "M"}
    spans = {
        track: [event for event in events if event["ph"] == "X" and event["tid"] == tid]
        for track, tid in tracks.items()
    }
    assert {"build", "upload frame", "download table"} <= {span["name"] for span in spans["host"]}
    assert spans["device"][0]["name"] == "mb_sad_calc"
    for track in spans.values():  # Viewers drop slices of one track that partly overlap.
        for span, following in itertools.pairwise(track):
            assert span["ts"] <= span["ts"] + span["dur"] <= following["ts"] + 1e-3
    (run,) = (span for span in spans["host"] if span["name"] == "pass")
    assert run["ts"] <= spans["device"][0]["ts"] <= run["ts"] + run["dur"]


@pytest.mark.parametrize(
    ("choice", "index"),
    [
        ([], 0),
        (["--device", "-"], 0),
        (["--device", "1"], 1),
        (["--device=CPU"], 0),
        (["--platform", "portable-3.0", "--device", "1"], 1),
    ],
)
def test_device_choice(sad, choice, index):
    record = record_of(sad, *SMALL, "--plan-only", *choice, env=TWO_DEVICES)
    assert record["device"]["index"] == index


def test_device_is_chosen_by_part_of_its_name(sad):
    for device in json.loads(launch(sad, "devices", "--json", env=TWO_DEVICES).stdout):
        part = device["name"][1:8].upper()
        record = record_of(sad, *SMALL, "--plan-only", "--device", part, env=TWO_DEVICES)
        assert record["device"]["name"] == device["name"]


@pytest.mark.parametrize(
    "choice", [["--device", "99"], ["--device", "accelerator"], ["--platform", "portable-0.1"]]
)
def test_mistyped_device_lists_the_devices(sad, choice):
    record = record_of(sad, *ONCE, *choice, env=TWO_DEVICES)
    assert record["exit_status"] == 64
    assert f'"{choice[1]}"' in record["reason"]
    assert record["reason"].count("Portable Computing Language") == 2


def test_no_driver_says_what_to_install(sad, tmp_path):
    env = {"OCL_ICD_VENDORS": tmp_path, "OCL_ICD_FILENAMES": None}
    for arguments in (ONCE, ["devices"], ["peak"], ["check"]):
        done = launch(sad, *arguments, env=env)
        assert done.returncode == 2
        assert "no OpenCL driver" in done.stderr
        assert "apt install" in done.stderr
    assert record_of(sad, *ONCE, "--impl", "base", env=env)["status"] == "pass"


def test_hostile_device_name_stays_text(sad, tmp_path):
    name = '../a (b) "$(c)" %s%n <i>\x1b[2J'
    env = interposed(name=name)
    assert record_of(sad, *ONCE, env=env, cwd=tmp_path)["device"]["name"] == name
    for arguments in (ONCE, ["devices"]):
        assert name.replace("\x1b", "?") in launch(sad, *arguments, env=env, cwd=tmp_path).stdout
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--impl", "fast"], 4, "the versions are: base cpu opencl_base"),
        (["--sampels", "3"], 64, "the options are: --mode"),
        (["--samples", "0"], 64, "from 1 to 100000"),
        (["--timeout", "soon"], 64, "seconds above 0"),
        (["--clock", "wall"], 64, "auto device host"),
        (["--cold", "--burst", "2"], 64, "cannot be --cold"),
        (["--builtin", "--kernel", "a.cl"], 64, "only one of"),
        (["--settings", "tile=4"], 64, 'no setting "tile"'),
        (["--impl", "opencl_tuned", "--settings", "lanes=2 tile=4"], 64, 'no setting "tile"'),
        (["--impl", "cpu", "--builtin"], 64, "runs on the host"),
        (["--dataset", "random:0x4"], 64, "not a size"),
        (["-i", "a,b"], 64, "not both"),
        (["-o", "/nowhere/output"], 65, "cannot write /nowhere/output"),
        (["--trace", "/"], 65, "cannot write /"),
    ],
)
def test_bad_request_is_refused(sad, arguments, status, cause):
    record = record_of(sad, *ONCE, *arguments)
    assert record["exit_status"] == status
    assert cause in record["reason"]


def test_command_line_overrides_default_options(sad):
    env = {"PARBOIL_OPTIONS": "--impl cpu --label 'my phone' --samples 9"}
    record = record_of(sad, *ONCE, env=env)
    assert (record["version"], record["label"], record["sample_count"]) == ("cpu", "my phone", 1)


def test_arguments_reach_a_worker_unchanged(sad):
    label = 'it\'s "a" \\ $b\n'
    assert record_of(sad, *ONCE, "--timeout", 60, "--label", label)["label"] == label


def test_serve_refuses_a_line_that_is_no_case(sad):
    done = launch(sad, "serve", input='["--samples", 1]\n')
    assert (done.returncode, done.stdout) == (64, "")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopped_run_leaves_the_output_as_it_was(sad, tmp_path, stop):
    log, output = tmp_path / "calls", tmp_path / "output"
    log.touch()
    output.write_text("as it was")
    command = [str(word) for word in (sad, *ONCE, "-o", output)]
    with subprocess.Popen(command, env=environment(interposed(hang=1, log=log))) as process:
        while "clEnqueueNDRangeKernel" not in log.read_text():
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(stop)
    assert process.returncode == (6 if stop == signal.SIGINT else -stop)
    assert output.read_text() == "as it was"
    assert set(tmp_path.iterdir()) == {log, output}


@pytest.fixture
def dataset(root, tmp_path):
    return shutil.copytree(root / "datasets/sad/tiny", tmp_path / "a set")


def test_input_is_never_overwritten(sad, dataset):
    frame = dataset / "input/frame.bin"
    before = frame.read_bytes()
    assert record_of(sad, "--dataset", dataset, "-o", frame)["exit_status"] == 64
    assert frame.read_bytes() == before


@pytest.mark.parametrize(
    "description",
    [
        b"\xef\xbb\xbfInputs: reference.bin frame.bin\r\nParameters: --range 2\r\n",
        b"Caf\xe9 scene\r\r  INPUTS :\treference.bin  'frame.bin' \rparameters:--range=2",
        b"Parameters: --range 2\nProse on Inputs: none\n\nInputs: reference.bin frame.bin\n",
        b"Inputs: reference.bin, frame.bin\nParameters: -- --range 2\n",
    ],
)
def test_description_as_people_save_it(sad, root, dataset, description):
    (dataset / "input/DESCRIPTION").write_bytes(description)
    plain = ("--impl", "base", "--plan-only")
    clean = record_of(sad, *plain, "--dataset", root / "datasets/sad/tiny", "--range", 2)
    record = record_of(sad, *plain, "--dataset", dataset)
    assert (record["input_digest"], record["options"]) == (clean["input_digest"], clean["options"])


@pytest.mark.parametrize(
    ("description", "cause"),
    [
        (b"", "names no files"),
        (b"Inputs: frame.bin", "takes 2 input files"),
        (b"Inputs: reference.bin lost.bin", "lost.bin: No such file"),
        (b"Inputs: a\nInputs: b", "two `Inputs:` lines"),
        (b"Inputs: reference.bin frame.bin\nParameters: -o x", '"-o" is not an option'),
        (b"Inputs: reference.bin frame.bin\nParameters: --range 99", "from 1 to 64"),
        ("Inputs: reference.bin frame.bin".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_bad_description_is_refused(sad, dataset, description, cause):
    (dataset / "input/DESCRIPTION").write_bytes(description)
    record = record_of(sad, "--impl", "base", "--dataset", dataset)
    assert record["exit_status"] == 65
    assert cause in record["reason"]
