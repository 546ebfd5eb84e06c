"""--host, on an sshd that these tests start on loopback."""

import json
import os
import shutil
import signal
import socket
import subprocess
from pathlib import Path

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
    wait_until,
    write_script,
)

pytestmark = pytest.mark.slow

SSHD = Path("/usr/sbin/sshd")
RUN = ["run", "sad", "base", "tiny", "--samples", "1", "--json", "--host", "phone"]


def reserve_port():
    holder = socket.socket()
    holder.bind(("127.0.0.1", 0))
    return holder


def write_configuration(folder, port, closed_port):
    for key in ("host_key", "user_key"):
        subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", folder / key], check=True)
    (folder / "known_hosts").write_text("* " + (folder / "host_key.pub").read_text())
    (folder / "sshd_config").write_text(f"""
        ListenAddress 127.0.0.1:{port}
        HostKey {folder}/host_key
        AuthorizedKeysFile {folder}/user_key.pub
        PidFile {folder}/sshd.pid
        StrictModes no
        PasswordAuthentication no
        SetEnv HOME={folder} XDG_CACHE_HOME={os.environ["XDG_CACHE_HOME"]}
    """)
    (folder / "ssh_config").write_text(f"""
        Host off
        Port {closed_port}
        Host *
        HostName 127.0.0.1
        Port {port}
        IdentityFile {folder}/user_key
        IdentityAgent none
        UserKnownHostsFile {folder}/known_hosts
    """)


@pytest.fixture(scope="module")
def ssh_path(tmp_path_factory):
    """A PATH whose ssh reaches the private sshd by any name but `off`, which refuses."""
    if not SSHD.exists():
        pytest.skip("needs openssh-server")
    if os.getuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    folder = tmp_path_factory.mktemp("sshd")
    with reserve_port() as closed:
        with reserve_port() as free:
            write_configuration(folder, free.getsockname()[1], closed.getsockname()[1])
        write_script(folder / "ssh", f'exec {shutil.which("ssh")} -F {folder}/ssh_config "$@"')
        with subprocess.Popen([SSHD, "-D", "-f", folder / "sshd_config"]) as sshd:
            try:
                wait_until((folder / "sshd.pid").exists, "sshd")
                yield f"{folder}:{os.environ['PATH']}"
            finally:
                sshd.terminate()


@pytest.fixture(autouse=True)
def remote_folder(ssh_path, tmp_path, monkeypatch):
    folder = tmp_path / "the far side"
    monkeypatch.setenv("PATH", ssh_path)
    monkeypatch.setenv("PARBOIL_OPTIONS", f"--remote-dir '{folder}'")
    monkeypatch.chdir(tmp_path)
    return folder


def test_a_run_goes_there_and_its_files_come_back(parboil, root, remote_folder):
    result = parboil(*RUN, "-o", "out.bin", "--trace", "trace.json")
    record = json.loads(result.stdout)
    assert (record["status"], record["golden"], record["host"]) == ("pass", True, "phone")
    assert Path("out.bin").read_bytes() == (root / "benchmarks/sad/golden/tiny.bin").read_bytes()
    assert json.loads(Path("trace.json").read_text())

    copies = {path: path.stat().st_mtime_ns for path in remote_folder.rglob("*")}
    assert {"sad", "frame.bin", "tiny.bin"} <= {path.name for path in copies}
    assert parboil(*RUN).returncode == 0
    assert {path: path.stat().st_mtime_ns for path in remote_folder.rglob("*")} == copies


def test_a_mismatch_there_leaves_the_output_here(parboil, root):
    golden = copy_tiny_dataset(root, Path("mine")) / "output/out.bin"
    arguments = ["run", "sad", "base", "./mine", *RUN[4:], "-o", "out.bin"]
    assert parboil(*arguments).returncode == 0
    kept = Path("out.bin").read_bytes()
    golden.write_bytes(kept[:-2] + b"\xff\xff")
    assert parboil(*arguments).returncode == 3
    assert Path("out.bin").read_bytes() == kept


def test_an_output_never_replaces_an_input(parboil, root):
    frame = copy_tiny_dataset(root, Path("mine")) / "input/frame.bin"
    before = frame.read_bytes()
    assert parboil("run", "sad", "base", "./mine", *RUN[4:], "-o", frame).returncode == 64
    assert frame.read_bytes() == before


def test_names_and_default_options_arrive_as_text(parboil, root, tmp_path, remote_folder):
    dataset = copy_tiny_dataset(root, tmp_path / HOSTILE)
    env = {"PARBOIL_OPTIONS": f"--samples 2 --remote-dir '{remote_folder}/$(touch injected)'"}
    arguments = ["run", "sad", "base", dataset, "--json", "--host", "phone", "--label", HOSTILE]
    record = json.loads(parboil(*arguments, env=env).stdout)
    assert (record["dataset"], record["label"], record["sample_count"]) == (HOSTILE, HOSTILE, 2)
    assert not list(tmp_path.parent.rglob("injected"))


def test_a_long_temporary_path_is_no_obstacle(parboil, tmp_path):
    (tmp_path / ("long" * 30)).mkdir()
    assert parboil(*RUN, env={"TMPDIR": tmp_path / ("long" * 30)}).returncode == 0


def test_the_environment_there_can_be_set(parboil):
    arguments = ["devices", "--json", "--host", "phone", "--remote-env", "POCL_DEVICES=basic basic"]
    names = [device["name"] for device in json.loads(parboil(*arguments).stdout)]
    assert sum(name.startswith("basic") for name in names) == 2


def test_export_and_a_users_kernel_work_there(parboil):
    case = ["sad", "opencl_base", "tiny", "--samples", 1, "--host", "phone"]
    assert parboil("export", *case, "-o", "mine").returncode == 0
    assert Path("mine/main.c").exists()
    assert parboil("export", *case, "-o", "mine").returncode == 64
    Path("broken.cl").write_text("kernel void oops(")
    result = parboil("run", *case, "--kernel", "broken.cl")
    assert result.returncode == 2
    assert "broken.cl" in result.stderr


def test_one_batch_covers_two_devices_here_and_a_host(parboil):
    arguments = [*QUICK, "--version", "opencl_base", "--platform", "Portable Computing Language"]
    hosts = ["--host", "local", "--host", "phone"]
    result = parboil("batch", *arguments, *hosts, "-o", "r", env={"POCL_DEVICES": "pthread basic"})
    assert result.returncode == 0, result.stdout
    there = [record["host"] == "phone" for record in read_records("r")]
    assert (there.count(False), there.count(True)) == (3, 2)


def test_hosts_run_in_parallel(parboil, tmp_path):
    meet = (
        f"touch {tmp_path}/met.$$; until [ $(ls {tmp_path}/met.* | wc -l) = 2 ]; do sleep .1; done"
    )
    env = {"PROFILER": trap_case(tmp_path, "base", meet)}
    assert parboil("batch", *QUICK, "--host", "a,b", "--timeout", 60, env=env).returncode == 0


def test_an_unreachable_host_is_a_row_that_resume_tries_again(parboil):
    result = parboil(*RUN[:-1], "off")
    assert result.returncode == 2
    assert "cannot reach off" in result.stderr
    for _ in range(2):
        result = parboil("batch", *QUICK, "--host", "phone,off", "-o", "r", "--resume")
        assert result.returncode == 2
        assert "cannot reach off" in result.stdout
    outcomes = sorted((record["host"], record["status"]) for record in read_records("r"))
    assert outcomes == [("off", "failed"), ("off", "failed"), ("phone", "pass")]


def test_an_unusable_folder_there_is_named(parboil):
    Path("file").touch()
    result = parboil(*RUN, "--remote-dir", Path("file/below").absolute())
    assert result.returncode == 2
    assert "--remote-dir" in result.stderr


def test_a_crash_and_a_hang_there(parboil, tmp_path):
    result = parboil(*RUN, env={"PROFILER": trap_case(tmp_path, "base", "kill -SEGV $$")})
    assert "signal 11" in json.loads(result.stdout)["reason"]
    env = {"PROFILER": trap_case(tmp_path, "base", hang(tmp_path))}
    assert json.loads(parboil(*RUN, "--timeout", 1, env=env).stdout)["status"] == "timeout"
    assert_hang_ends(tmp_path)


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_nothing_there_outlives_the_runner(root, tmp_path, monkeypatch, remote_folder, sent):
    monkeypatch.setenv("PROFILER", str(trap_case(tmp_path, "base", hang(tmp_path))))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with subprocess.Popen([root / "parboil", *RUN]) as runner:
        wait_for_hang(tmp_path)
        runner.send_signal(sent)
    assert_hang_ends(tmp_path)
    wait_until(lambda: not list(remote_folder.glob("parboil-*")), "the scratch folder to go")
