"""A made-up node of OpenShift 4: a directory with its files, and scripts for the programs that need a machine."""

import base64
import gzip
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

NAMESPACE, DAEMON = "openshift-machine-config-operator", "machine-config-daemon"
PREFIX = "machineconfiguration.openshift.io/"
CONFIG = "rendered-worker-1"
RHCOS, FEDORA = "Red Hat Enterprise Linux CoreOS 416.94.202410090804-0", "Fedora CoreOS 39.20240210.3.0"
MB, GB = 10**6, 10**9
V1 = "fpu cx8 fxsr sse sse2 lm cx16 pni lahf_lm"
V2 = f"{V1} ssse3 sse4_1 sse4_2 popcnt"
V3 = f"{V2} xsave avx f16c avx2 fma bmi1 bmi2 abm movbe"
PULL_SECRET = '{"auths": {"quay.io": {"auth": "c2VjcmV0LW9mLXRoZS1ub2Rl"}}}'
CHRONY, UNIT, EMPTY_DROP_IN = (
    "/etc/chrony.conf",
    "/etc/systemd/system/a.service",
    "/etc/systemd/system/a.service.d/1.conf",
)
MANAGED = {
    CHRONY: ("pool clock.example.com iburst\n", 0o644),
    "/var/lib/kubelet/config.json": (PULL_SECRET, 0o600),
    "/usr/local/bin/it's $(odd).sh": ("#!/bin/sh\n", 0o755),
    UNIT: ("[Unit]\n", 0o644),
    EMPTY_DROP_IN: ("", 0o644),
}
SECURE_BOOT = "sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
NEW_LOADER = "grub2-efi-x64-1:2.06-82.el9_4.x86_64,shim-x64-15.8-4.el9_3.x86_64"
# Each fails on any use but a reading one.
PROGRAMS = {
    "chroot": '[ "$1" = /rootfs ] && cd "$LAB_NODE/root" && shift && exec "$@"',
    "rpm-ostree": 'case "$*" in "status --json" | kargs) exec cat "$LAB_NODE/rpm-ostree-$1" ;; esac; exit 1',
    "df": 'echo "1B-blocks Used Avail"; exec cat "$LAB_NODE/df-$3"',
    "tune2fs": '[ "$1" = -l ] && exec cat "$LAB_NODE/tune2fs"',
}


def rendered(*kernel_arguments):
    """Its files are spelt in the three ways that Ignition has."""
    chrony, secret, script = list(MANAGED.items())[:3]
    packed = base64.b64encode(gzip.compress(script[1][0].encode())).decode()
    contents = (
        {"source": f"data:,{quote(chrony[1][0])}"},
        {"source": f"data:text/plain;charset=utf-8;base64,{base64.b64encode(PULL_SECRET.encode()).decode()}"},
        {"source": f"data:;base64,{packed}", "compression": "gzip"},
    )
    files = [
        {"path": path, "mode": mode, "contents": content}
        for (path, (_, mode)), content in zip((chrony, secret, script), contents, strict=True)
    ]
    files.append({"path": "/etc/kubernetes/kubelet-ca.crt", "contents": {"source": "data:,rotated%20since"}})
    unit = {"name": "a.service", "contents": MANAGED[UNIT][0], "dropins": [{"name": "1.conf", "contents": ""}]}
    config = {"storage": {"files": files}, "systemd": {"units": [unit, {"name": "b.service", "mask": True}]}}
    arguments = ['cgroup_no_v1="all" psi=0', *kernel_arguments]
    return {"metadata": {"name": CONFIG}, "spec": {"config": config, "kernelArguments": arguments}}


def node_object(name, kubelet=29, image=RHCOS, architecture="amd64", ready="True", labels=None, **noted):
    """`noted` are the daemon's annotations."""
    noted = {"currentConfig": CONFIG, "desiredConfig": CONFIG, "state": "Done", **noted}
    metadata = {"name": name, "labels": labels or {}, "annotations": {PREFIX + key: v for key, v in noted.items()}}
    info = {"osImage": image, "architecture": architecture, "kubeletVersion": f"v1.{kubelet}.4"}
    return {"metadata": metadata, "status": {"nodeInfo": info, "conditions": [{"type": "Ready", "status": ready}]}}


def daemon_pod(node):
    metadata = {"name": f"mcd-{node}", "namespace": NAMESPACE, "labels": {"k8s-app": DAEMON}}
    spec = {"nodeName": node, "containers": [{"name": DAEMON, "image": "daemon"}]}
    return {"metadata": metadata, "spec": spec, "status": {"phase": "Running"}}


def daemon_log(*fields, unsupported=(), rollback=(), boot_image="416.94.202405291527-0"):
    """How a daemon of 4.16 begins. `fields` are further lines of the booted deployment."""
    said = "I0101 10:00:00.000000    2401 daemon.go:1613]"
    lines = [
        f"{said} Booted osImageURL: quay.io/os@sha256:0943 (416.94.202410090804-0)",
        f"{said} State: idle",
        "Deployments:",
        "* ostree-unverified-registry:quay.io/os@sha256:0943",
        "                  Version: 416.94.202410090804-0 (2024-10-09T08:08:35Z)",
        *(f"          {line}" for line in fields),
        "",
        "  ostree-unverified-registry:quay.io/os@sha256:e404",
        *(f"          {line}" for line in rollback),
        "I0101 10:00:00.000000    2401 coreos.go:53] CoreOS aleph version: mtime=2022-08-01 23:42:11 +0000 UTC",
        *json.dumps({"build": boot_image, "ref": ""}, indent=3).splitlines(),
        f"{said} Found {len(unsupported)} requested local packages in the first deployment",
        *(f"{said} Unsupported package {name}" for name in unsupported),
        f"{said} Validated on-disk state",
    ]
    return "".join(f"{line}\n" for line in lines)


@dataclass(frozen=True)
class CoreOs:
    """Healthy by default."""

    booted: dict = field(default_factory=dict)
    """Fields of the booted deployment in `rpm-ostree status --json`."""
    others: tuple = ()
    kernel_arguments: str = "rw ostree=/ostree/boot.1 cgroup_no_v1=all psi=0"
    boot_free: int = 240 * MB
    sysroot_free: int = 90 * GB
    cpu: str = V3
    boot_image: str = "416.94.202405291527-0"
    boot_loader: str = NEW_LOADER
    has_secure_boot: bool = False
    selinux: str = "enforcing"
    ext4: str = "has_journal ext_attr extent"
    files: dict = field(default_factory=dict)
    """By path, what differs: a content and a mode, or None for a file that is not there."""
    programs: dict = field(default_factory=dict)

    def _files(self):
        has_selinux = self.selinux != "disabled" and "selinux=0" not in self.kernel_arguments
        mounts = ["/dev/vda4 /sysroot xfs ro 0 0", "/dev/vda3 /boot ext4 ro 0 0"]
        mounts += ["selinuxfs /sys/fs/selinux selinuxfs rw 0 0"] * has_selinux
        loader = {"installed": {"EFI": {"meta": {"version": self.boot_loader}}}}
        texts = {
            "/proc/cpuinfo": f"processor\t: 0\nflags\t\t: {self.cpu}\nvmx flags\t: ept\n",
            "/proc/cmdline": f"{self.kernel_arguments}\n",
            "/proc/1/mounts": "".join(f"{line}\n" for line in mounts),
            "/etc/selinux/config": f"# SELINUX= can be disabled\nSELINUX={self.selinux}\nSELINUXTYPE=targeted\n",
            "/etc/machine-config-daemon/currentconfig": json.dumps(rendered(), separators=(",", ":")),
            "/sysroot/.coreos-aleph-version.json": json.dumps({"build": self.boot_image}),
            f"/{SECURE_BOOT}": f"\x06\0\0\0{chr(self.has_secure_boot)}",
            **({"/boot/bootupd-state.json": json.dumps(loader)} if self.boot_loader else {}),
        }
        return {path: (text, 0o644) for path, text in texts.items()} | MANAGED | self.files

    def build(self, directory):
        deployments = [{"booted": True, "pinned": False, "requested-packages": [], **self.booted}, *self.others]
        beside = {
            "rpm-ostree-status": json.dumps({"deployments": deployments, "transaction": None}),
            "rpm-ostree-kargs": f"{self.kernel_arguments}\n",
            "df-boot": f"{366 * MB} {366 * MB - self.boot_free} {max(0, self.boot_free - 19 * MB)}\n",
            "df-sysroot": f"{120 * GB} {120 * GB - self.sysroot_free} {self.sysroot_free}\n",
            "tune2fs": f"Filesystem volume name:   boot\nFilesystem features:      {self.ext4}\n",
        }
        files = {f"root{path}": file for path, file in self._files().items() if file}
        files |= {name: (text, 0o644) for name, text in beside.items()}
        files |= {f"bin/{name}": (f"#!/bin/sh\n{text}\n", 0o755) for name, text in (PROGRAMS | self.programs).items()}
        for path, (text, mode) in files.items():
            (directory / path).parent.mkdir(parents=True, exist_ok=True)
            (directory / path).write_text(text)
            (directory / path).chmod(mode)
        (kernels := directory / "root/boot/ostree/rhcos-1").mkdir(parents=True)
        for name, size in (("vmlinuz", 14 * MB), ("initramfs.img", 92 * MB)):
            with (kernels / name).open("wb") as sparse:
                sparse.truncate(size)

    def run(self, command, stdin):
        """As in the daemon's container. A command that changes any file of the node fails the test."""
        with tempfile.TemporaryDirectory() as name:
            self.build(directory := Path(name))
            before = _state(directory)
            environment = {"PATH": f"{directory}/bin:{os.environ['PATH']}", "LAB_NODE": name}
            done = subprocess.run(command, input=stdin, env=environment, cwd=name, capture_output=True, check=False)
            assert _state(directory) == before
            return done


def _state(directory):
    return {path: path.lstat().st_ctime_ns for path in (directory, *directory.rglob("*"))}
