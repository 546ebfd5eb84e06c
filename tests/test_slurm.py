"""docs/batch.sbatch, on a one-node Slurm in a network namespace of its own."""

import os
import shutil
import subprocess

import pytest

from runner_helpers import QUICK, read_records

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
NodeName={host} NodeAddr=127.0.0.1 CPUs=1
PartitionName=all Nodes=ALL Default=YES State=UP
"""

# Name look-ups give no loopback address unless the machine has some other address too. The daemons
# end with this script, which is the first process of a PID namespace.
CLUSTER = """
set -e
ip link set lo up
ip address add 127.0.0.2/8 dev lo
mkdir state spool
mungekey --keyfile="$PWD/munge.key"
munged --force --socket="$PWD/munge.socket" --key-file="$PWD/munge.key" \
    --pid-file="$PWD/munge.pid" --log-file="$PWD/munge.log" --seed-file="$PWD/munge.seed"
slurmctld -D &
slurmd -D &
until sinfo -h -o %t | grep -qx idle; do sleep 0.2; done
sbatch --wait "$@"
"""

UNSHARE = ["unshare", "--net", "--pid", "--mount-proc", "--kill-child"]


@pytest.mark.slow
def test_the_job_array_runs_each_case_once(root, executable, tmp_path):
    if not all(map(shutil.which, ("slurmctld", "slurmd", "sbatch", "munged", "ip"))):
        pytest.skip("needs slurmctld, slurmd, slurm-client, munge and iproute2")
    if subprocess.run([*UNSHARE, "true"], check=False).returncode != 0:
        pytest.skip("needs the right to make namespaces")
    executable("parboil", "default")
    executable("sad", "default")
    configuration = tmp_path / "slurm.conf"
    host = os.uname().nodename.split(".")[0]
    configuration.write_text(CONFIGURATION.format(folder=tmp_path, host=host))

    job = [root / "docs/batch.sbatch", *QUICK, "--sweep", "range=1,2,3,4,5,6"]
    env = os.environ | {"SLURM_CONF": configuration, "PARBOIL": root / "parboil"}
    command = [*UNSHARE, "sh", "-c", CLUSTER, "sh", *job]
    subprocess.run(command, cwd=tmp_path, env=env, check=True, timeout=300)

    shards = [read_records(tmp_path / f"results/{shard}.jsonl") for shard in range(1, 5)]
    ranges = [[record["options"]["range"] for record in shard] for shard in shards]
    assert ranges == [[1, 5], [2, 6], [3], [4]]
    assert {record["status"] for shard in shards for record in shard} == {"pass"}
