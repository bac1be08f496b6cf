"""A real Slurm with two nodes, in a temporary folder and on loopback only."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

from support import execute, must, wait_until

PATH = os.environ["PATH"] + ":/usr/sbin"
# The daemons listen on the address of the host's name, so each gets a name of its own.
AS_LOCALHOST = ["unshare", "--uts", "sh", "-c", 'hostname localhost && exec "$@"', "sh"]
SETTINGS = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmUser=root
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={home}/munge.sock,cred_expire=5
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool-%n
SlurmctldPidFile={home}/controller.pid
SlurmdPidFile={home}/%n.pid
SlurmctldLogFile={home}/controller.log
SlurmdLogFile={home}/%n.log
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
KillWait=30
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 Port={ports[1]} CPUs=2
NodeName=n2 NodeHostname=localhost NodeAddr=127.0.0.1 Port={ports[2]} CPUs=2
PartitionName=all Nodes=n1,n2 Default=YES State=UP
"""


def obstacle():
    """Why it cannot run here, or None."""
    for program in "slurmctld", "slurmd", "sbatch", "munged", "unshare":
        if not shutil.which(program, path=PATH):
            return f"{program} is not installed; see scripts/setup slurm"
    if os.geteuid() != 0:
        return "Slurm's daemons need root"
    if execute(*AS_LOCALHOST, "true").returncode:
        return "the daemons cannot be kept to loopback, as unshare is not allowed"
    return None


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0)))
                   for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


def addresses_of(port):
    rows = [line.split() for table in Path("/proc/net").glob("tcp*")
            for line in table.read_text().splitlines()[1:]]
    return {row[1].split(":")[0] for row in rows
            if row[3] == "0A" and row[1].endswith(f":{port:04X}")}


class Cluster(ExitStack):
    def start(self):
        home = Path(self.enter_context(tempfile.TemporaryDirectory()))
        home.chmod(0o755)
        ports = free_ports(3)
        (home / "slurm.conf").write_text(SETTINGS.format(home=home, ports=ports))
        (home / "munge.key").touch(0o600)
        (home / "munge.key").write_bytes(os.urandom(128))
        self.env = {"SLURM_CONF": str(home / "slurm.conf"), "PATH": PATH}
        self.launch("munged", "--foreground", "--force", f"--socket={home}/munge.sock",
                    *(f"--{name}-file={home}/munge.{name}"
                      for name in ("key", "pid", "log", "seed")))
        wait_until((home / "munge.sock").exists)
        self.launch("slurmctld", "-D")
        for node in "n1", "n2":
            self.launch("slurmd", "-D", "-N", node)
        for port in ports:
            wait_until(lambda: addresses_of(port))
            if addresses_of(port) != {"0100007F"}:
                raise AssertionError("a daemon listens beyond loopback")
        wait_until(lambda: self.run("sinfo", "-hN", "-o%t").split() == ["idle", "idle"])
        self.callback(self.drain)

    def launch(self, *command):
        daemon = self.enter_context(subprocess.Popen(
            [*AS_LOCALHOST, *command], env={**os.environ, **self.env}, stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        self.callback(daemon.terminate)

    def run(self, *command):
        return must(*command, env=self.env)

    def tasks(self, *options):
        """Each as its state and its node."""
        listing = self.run("squeue", "-hr", "-o%t %N", *options)
        return [line.split() for line in listing.splitlines()]

    def drain(self):
        self.run("scancel", "--partition=all")
        wait_until(lambda: not self.tasks())
