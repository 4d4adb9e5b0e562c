"""The lab's programs: pinned conda-forge builds, installed once into a cache."""

import fcntl
import hashlib
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

PINS = {
    "1.9": ("kubernetes ==1.9.8 0", "etcd ==3.2.21 0"),
    "1.16": ("kubernetes ==1.16.4 haa36a5b_0", "etcd ==3.3.15 h375a9b1_0"),
    "1.22": ("kubernetes-server ==1.22.4 h77c71de_0", "etcd ==3.4.16 ha8f183a_0"),
    "1.34": ("kubernetes-server ==1.34.3 h6950dcc_0", "etcd ==3.4.16 ha8f183a_0"),
    "cc": ("gcc ==15.3.0 hc6a0c74_7",),
    "ssh": ("openssh ==10.5p1 hcbcca31_0",),
    "browser": (
        "firefox ==157.0 hee9eb32_0",
        "geckodriver ==0.37.1 hbf1d777_0",
        "gtk3 ==3.24.52",
        "alsa-lib ==1.2.16.1",
        "dbus ==1.16.2",
        "nss ==3.118",
    ),
    "prometheus": ("prometheus ==2.34.0 ha8f183a_0",),
    "registry": ("crane ==0.21.6 hfc2019e_0",),
    # Unlike the builds of pyenv, it is optimised, which saves a fifth of Python's processor time.
    "python": ("python ==3.11.17 h5f976f7_2_cpython",),
    "newest-python": ("python ==3.14.8 hcd007b5_102_cp314",),
    "oc": ("openshift-cli ==4.20.2 hfc2019e_0",),
}
CACHE = Path(os.environ.get("LAB_CACHE") or Path.home() / ".cache" / "ocp-upgrade-lab")


def program(package_set, name):
    return installed(package_set) / "bin" / name


def installed(package_set):
    """The directory of pinned packages, which are installed on first use."""
    pins = PINS[package_set]
    prefix = CACHE / f"{package_set}-{hashlib.sha256(repr(pins).encode()).hexdigest()[:8]}"
    complete = prefix / ".complete"
    if not complete.exists():
        if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
            sys.exit("The lab needs Linux on x86_64: its pinned builds exist for no other platform.")
        CACHE.mkdir(parents=True, exist_ok=True)
        with open(f"{prefix}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not complete.exists():
                print(f"Installing {', '.join(pins)} from conda-forge", file=sys.stderr, flush=True)
                shutil.rmtree(prefix, ignore_errors=True)
                subprocess.run([sys.executable, "-P", __file__, prefix, *pins], check=True)
                complete.touch()
    return prefix


def _install(pins, prefix):
    # Imported here, since every stand-in script imports this module and none installs anything.
    import asyncio

    import rattler

    async def install():
        records = await rattler.solve(["conda-forge"], pins, virtual_packages=rattler.VirtualPackage.detect())
        # No kubelet runs, and its package is slow to unpack.
        records = [record for record in records if record.name.normalized != "kubernetes-node"]
        await rattler.install(records, target_prefix=prefix, cache_dir=CACHE / "packages", show_progress=False)

    asyncio.run(install())


def c_compiler():
    return shutil.which("cc") or program("cc", "gcc")


def oc():
    return program("oc", "oc")


if __name__ == "__main__":
    _install(sys.argv[2:], Path(sys.argv[1]))
    os._exit(0)  # Python can crash if it shuts down right after py-rattler has worked.
