"""The collection as users install it, on the oldest and the newest ansible-core."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from lab import faults, playbooks
from lab.playbooks import ROOT
from lab.standins import installer
from lab.warm_ansible import Forked

RELEASE = "3.6"
TOOLS = Path(sys.executable).parent
REPOSITORY = "https://git.example.com/remediation"
CORES = {"oldest": "2.16", "newest": "2.22"}


def make_dist(*settings):
    argv = ["make", "--assume-old=.venv/.installed", "dist", *settings]
    environment = {"PATH": os.environ["PATH"], "HOME": os.environ["HOME"]}
    return subprocess.run(
        argv, cwd=ROOT, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )


@pytest.fixture(scope="module")
def tarball(tmp_path_factory):
    """Built from the checkout as it stands, with its virtual environment and its link to itself."""
    directory = tmp_path_factory.mktemp("built")
    done = make_dist(f"REPOSITORY={REPOSITORY}", f"DIST={directory}")
    assert done.returncode == 0, done.stderr
    return next(directory.glob("*.tar.gz"))


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    """A repository of the working tree, so that uncommitted work is tested too."""
    directory = tmp_path_factory.mktemp("git") / "remediation"
    shutil.copytree(
        ROOT,
        directory,
        symlinks=True,
        ignore=shutil.ignore_patterns(".git", ".venv", ".ansible", ".hypothesis", ".*_cache"),
    )
    identity = ["-c", "user.name=lab", "-c", "user.email=lab@lab.invalid"]
    for words in (["init"], ["add", "--all"], [*identity, "commit", "--message=lab"]):
        environment = {"PATH": os.environ["PATH"], "HOME": str(directory.parent)}
        subprocess.run(["git", *words], cwd=directory, env=environment, capture_output=True, check=True)
    return f"git+file://{directory}"


def installed(directory):
    return {"ANSIBLE_COLLECTIONS_PATH": str(directory / "installed")}


def tool(directory, ansible, name, *words):
    arguments = playbooks.command("assess", directory, environment=installed(directory), ansible=ansible)
    argv = [ansible / f"ansible-{name}", *words]
    done = subprocess.run(**{**arguments, "args": argv}, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def documented(directory, ansible, *words):
    environment = playbooks.command("assess", directory, environment=installed(directory), ansible=ansible)["env"]
    for output in (answer := directory / "answer", complaints := directory / "complaints"):
        output.write_text("")
    run = Forked(
        [ansible / "ansible-doc", "--json", *words], directory, environment, answer, complaints, forks_tasks=True
    )
    assert run.wait(playbooks.TIMEOUT) == 0, complaints.read_text()
    return set(json.loads(answer.read_text()))


def test_the_tarball_holds_the_collection_and_nothing_else(tarball):
    with tarfile.open(tarball) as archive:
        members = archive.getmembers()
    content = {"changelogs", "deploy", "docs", "meta", "playbooks", "plugins", "roles"}
    files = {"CHANGELOG.rst", "FILES.json", "MANIFEST.json", "LICENSE", "README.md"}
    assert {m.name.split("/")[0] for m in members} == content | files
    assert [m.name for m in members if m.issym() or "collections" in m.name or "__pycache__" in m.name] == []


@pytest.mark.parametrize(
    "given", [[], ["REPOSITORY=git@example.com:a/b"], ["REPOSITORY=https://me:token@example.com/a"]]
)
def test_no_tarball_is_built_without_the_repositorys_address(tmp_path, given):
    done = make_dist(*given, f"DIST={tmp_path}")
    assert (done.returncode, "make dist REPOSITORY=URL" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_galaxy_imports_the_tarball(tarball, tmp_path):
    """Without the importer's run of ansible-lint, which `make lint` does with a stricter profile."""
    importer = ROOT / ".venv" / "importer" / "bin"
    arguments = playbooks.command("assess", tmp_path, ansible=importer)
    arguments["env"] |= {"GALAXY_IMPORTER_RUN_ANSIBLE_LINT": "false", **installed(tmp_path)}
    arguments["env"]["GALAXY_IMPORTER_RUN_ANSIBLE_DOC"] = "true"
    arguments["env"]["PYTHONPATH"] = str(ROOT / "tests")
    argv = [sys.executable, "-m", "lab.warm_path", importer / "python", "-m", "galaxy_importer.main", tarball]
    done = subprocess.run(**{**arguments, "args": argv}, capture_output=True, text=True, check=False)
    output = done.stdout + done.stderr
    assert (done.returncode, re.findall(r"(?m)^(?:WARNING|ERROR).*", output)) == (0, []), output
    result = json.loads((tmp_path / "importer_result.json").read_text())
    assert result["metadata"]["repository"] == REPOSITORY
    found = [entry["name"] for entry in result["contents"] if entry["content_type"] == "module"]
    assert set(found) == {path.stem for path in ROOT.glob("plugins/action/*.py")}
    assert set(found) <= {entry["content_name"] for entry in result["docs_blob"]["contents"] if entry["doc_strings"]}


@pytest.mark.parametrize("core", CORES)
def test_an_installation_from_git_has_the_files_of_the_tarball(tarball, git_url, tmp_path, core):
    tool(tmp_path, ROOT / ".venv" / f"ansible-{core}" / "bin", "galaxy", "collection", "install", git_url)
    (root,) = tmp_path.glob("installed/ansible_collections/ocp_upgrade/*")
    with tarfile.open(tarball) as archive:
        packed = {m.name: archive.extractfile(m).read() for m in archive if m.isfile() and "/" in m.name}
    assert {str(path.relative_to(root)): path.read_bytes() for path in root.glob("*/**/*") if path.is_file()} == packed


@pytest.mark.parametrize("core", CORES)
def test_the_main_job_runs_from_an_installed_collection(plane, api, play, node, tmp_path, tarball, core):
    ansible = ROOT / ".venv" / f"ansible-{core}" / "bin"
    assert ansible.is_dir(), "make test sets this up"
    assert f"[core {CORES[core]}." in tool(tmp_path, ansible, "playbook", "--version")
    tool(tmp_path, ansible, "galaxy", "collection", "install", tarball)
    faults.mutating_scc(api)
    node.install("lab.invalid/nfs", "shell.sh")
    node.mount("lab.invalid/nfs", "nfs4")
    files = node.files()
    common = {
        "ansible": ansible,
        "environment": installed(tmp_path),
        "hosts": {group: {node.name: node.variables} for group in ("masters", "nodes")},
        "remediation_oc": plane.directory / "oc-3.6",
    }

    assert (play("assess", **common).cluster["verdict"], plane.writes()) == ("blocked", [])
    run = play("upgrade_control_plane", remediation_installer_command=[str(installer.install(plane))], **common)
    assert (run.code, run.cluster["version"]) == (0, "3.7.23")
    # 2.16 warns of the task that it writes itself to check a role's arguments.
    its_own = {"Using a mapping for `action` is deprecated"} if core == "oldest" else set()
    assert set(re.findall(r"\[DEPRECATION WARNING\]: ([^.]*)", run.output)) <= its_own
    assert [finding["status"] for finding in run.cluster["findings"]] == ["fixed", "fixed"]
    assert (play("restore", remediation_only="flexvolume_relabel", **common).code, node.files()) == (0, files)

    for kind, pattern in (("module", "plugins/action/*.py"), ("filter", "plugins/filter/*.yml"), ("role", "roles/*")):
        names = {f"ocp_upgrade.remediation.{path.stem}" for path in ROOT.glob(pattern)}
        assert documented(tmp_path, ansible, "--type", kind, *names) == names
        assert documented(tmp_path, ansible, "--list", "--type", kind, "ocp_upgrade.remediation") == names


def test_the_execution_environments_context_has_a_collection_that_works(api, play, tmp_path):
    tool(tmp_path, TOOLS, "builder", "create", "--file", ROOT / "execution-environment.yml", "--context", "context")
    build = tmp_path / "context" / "_build"
    tool(build, TOOLS, "galaxy", "collection", "install", "--offline", "--requirements-file", "requirements.yml")
    faults.mutating_scc(api)
    assert play("assess", environment=installed(build)).statuses("scc_priority") == {"privileged": "open"}
