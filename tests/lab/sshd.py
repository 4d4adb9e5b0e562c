"""A real sshd on loopback, and a client configuration that sends every host name to it.

Where user namespaces allow, it sees a private /etc and /usr/local/bin, with the lab's kubeconfig and client where a
master has them. There it is an ordinary user, which also lets root run it with no `sshd` account.
"""

import getpass
import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from . import binaries
from .node import install_systemctl
from .processes import Process, accepts, reserved_port

BANNER = "Authorised use only"
UNPRIVILEGED = "unshare --map-user=1000 --map-group=1000"
PRIVATE_MOUNTS = f'mount --bind "$0/etc" /etc && mount --bind "$0/local-bin" /usr/local/bin && exec {UNPRIVILEGED} "$@"'
# It changes no user. It asks for the password, insists on a terminal if told to, and leaves its mark.
SUDO = """#!/bin/sh
here=${0%/*}/..
while case $1 in -p) prompt=$2; shift ;; -u) shift ;; -*) ;; *) false ;; esac; do shift; done
if [ -e "$here/requiretty" ] && [ ! -t 0 ]; then echo "sudo: sorry, you must have a tty to run sudo" >&2; exit 1; fi
if [ -n "$prompt" ]; then printf %s "$prompt" >&2; read -r word; [ "$word" = lab-password ] || exit 1; fi
SUDO_USER=lab exec "$@"
"""
CLIENT = """#!/bin/sh
echo "$0 ${{SUDO_USER:+sudo}}" >>{log}
exec {client} "$@"
"""


class Host:
    """A handle on the sshd's directory, for any process."""

    def __init__(self, directory):
        self.directory = Path(directory)
        self.is_private = (self.directory / "etc").exists()

    @property
    def environment(self):
        tools = {
            f"ANSIBLE_{name.upper()}_EXECUTABLE": str(binaries.program("ssh", name)) for name in ("ssh", "scp", "sftp")
        }
        return {**tools, "ANSIBLE_SSH_ARGS": f"-F {self.directory}/ssh_config"}

    @property
    def variables(self):
        """Any use of Python fails, and drivers are looked for in the lab alone."""
        confined = {
            "ansible_python_interpreter": str(self.directory / "bin" / "python"),
            "ansible_remote_tmp": str(self.directory / "tmp"),
            "flexvolume_plugin_dirs": f"{self.directory}/{{{{inventory_hostname}}}}/exec",
            "flexvolume_mount_table": str(self.directory / "mounts"),
            "flexvolume_config_dir": str(self.directory / "origin"),
        }
        user = dict.fromkeys(("ansible_user", "ansible_ssh_user"), getpass.getuser())
        return confined if self.is_private else confined | user

    @property
    def master_variables(self):
        return {} if self.is_private else {"remediation_kubeconfig": str(self.directory / "admin.kubeconfig")}

    def client_calls(self):
        """Since the last look: each `oc` that ran, with ` sudo` after it if it ran under that."""
        log = self.directory / "client.log"
        calls = {line.strip() for line in log.read_text().splitlines()}
        log.write_text("")
        return calls

    def take_down(self, pattern):
        (self.directory / "down").write_text(
            f"Host {pattern}\n  Port {reserved_port()}\n  ControlPath none\n" * bool(pattern)
        )


class Sshd(Host):
    def __init__(self, directory, plane, private=True):
        directory.mkdir()
        if private and has_namespaces():
            _private_etc(directory, plane)
        elif os.geteuid() == 0:
            raise RuntimeError("As root the lab's sshd needs user namespaces. Run the tests as another user.")
        super().__init__(directory)
        # A socket's whole path must fit in 104 bytes.
        self._sockets = tempfile.mkdtemp(prefix="lab-ssh-", dir="/tmp")
        self._furnish(plane)
        port = reserved_port()
        self._configure(port)
        argv = [binaries.program("ssh", "sshd"), "-D", "-e", "-f", directory / "sshd_config"]
        if self.is_private:
            argv = [shutil.which("unshare"), "--map-root-user", "--mount", "sh", "-c", PRIVATE_MOUNTS, directory, *argv]
        self._process = Process(argv, directory / "sshd.log")
        self._process.wait_for(lambda: accepts(port), "sshd")

    def stop(self):
        ssh = binaries.program("ssh", "ssh")
        for path in Path(self._sockets).iterdir():
            subprocess.run([ssh, "-F", os.devnull, "-S", path, "-O", "exit", "lab"], capture_output=True, check=False)
        self._process.stop()
        shutil.rmtree(self._sockets)

    def _furnish(self, plane):
        directory = self.directory
        install_systemctl(directory / "bin")
        (directory / "local-bin").mkdir()
        shutil.copy(plane.kubeconfig, directory / "admin.kubeconfig")
        quoted = {"log": directory / "client.log", "client": plane.directory / "oc-3.6"}
        client = CLIENT.format(**{name: shlex.quote(str(path)) for name, path in quoted.items()})
        no_python = dict.fromkeys(("bin/python", "bin/python2", "bin/python3"), "#!/bin/sh\nexit 127\n")
        for name, text in {"bin/sudo": SUDO, "bin/oc": client, "local-bin/oc": client, **no_python}.items():
            (directory / name).write_text(text)
            (directory / name).chmod(0o755)
        for name in ("client.log", "mounts", "down"):
            (directory / name).touch()
        # For inventories that are not made in Python.
        (directory / "user").write_text("root" if self.is_private else getpass.getuser())
        (directory / "ssh").symlink_to(binaries.program("ssh", "ssh"))
        (directory / "banner").write_text(f"{BANNER}\n")
        for key in ("host_key", "user_key"):
            keygen = binaries.program("ssh", "ssh-keygen")
            subprocess.run([keygen, "-q", "-t", "ed25519", "-N", "", "-f", directory / key], check=True)

    def _configure(self, port):
        directory = self.directory
        server = {
            "ListenAddress": f"127.0.0.1:{port}",
            "HostKey": directory / "host_key",
            "AuthorizedKeysFile": directory / "user_key.pub",
            "AuthenticationMethods": "publickey",
            "StrictModes": "no",
            "PermitUserRC": "no",
            "PidFile": "none",
            "MaxStartups": 100,
            "PerSourcePenalties": "no",
            "Banner": directory / "banner",
            "SetEnv": f"PATH={directory}/bin:/usr/bin:/bin HOME={directory}",
            "Subsystem": f"sftp {binaries.program('ssh', 'ssh').parents[1]}/libexec/sftp-server",
            # A login script that talks, as a message of the day does.
            "ForceCommand": 'case $SSH_ORIGINAL_COMMAND in */bin/sh*) echo Hello;; esac; eval "$SSH_ORIGINAL_COMMAND"',
        }
        client = {
            "Include": directory / "down",
            "HostName": "127.0.0.1",
            "Port": port,
            "User": (directory / "user").read_text(),
            "IdentityFile": directory / "user_key",
            "IdentitiesOnly": "yes",
            "IdentityAgent": "none",
            "HostKeyAlias": "lab",
            "UserKnownHostsFile": directory / "known_hosts",
            "ControlMaster": "auto",
            "ControlPersist": 30,
            "ControlPath": f"{self._sockets}/%r@%n",
        }
        (directory / "known_hosts").write_text(f"lab {(directory / 'host_key.pub').read_text()}")
        for name, settings in (("sshd_config", server), ("ssh_config", client)):
            (directory / name).write_text("".join(f"{key} {value}\n" for key, value in settings.items()))


def has_namespaces():
    probe = ["unshare", "--map-root-user", "--mount", "sh", "-c", f"mount --bind /tmp /etc && {UNPRIVILEGED} true"]
    return bool(shutil.which("unshare")) and subprocess.run(probe, capture_output=True, check=False).returncode == 0


def _private_etc(directory, plane):
    etc = directory / "etc"
    (etc / "origin" / "master").mkdir(parents=True)
    shutil.copy(plane.kubeconfig, etc / "origin" / "master" / "admin.kubeconfig")
    if Path("/etc/alternatives").is_dir():
        shutil.copytree("/etc/alternatives", etc / "alternatives", symlinks=True)
    (etc / "passwd").write_text(
        "".join(f"{user}:x:1000:1000::{directory}:/bin/sh\n" for user in ("cloud-user", "root"))
    )
    (etc / "group").write_text("cloud-user:x:1000:\n")
