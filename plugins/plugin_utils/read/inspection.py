"""Looking at a node's drivers and mounts. Nothing is written, and `init` runs only where it is allowed."""

import re
import shlex

from ..access.node.node_scripts import Facts, run, source, values
from ..access.shell import Shell
from ..base.errors import HostError
from ..checks.flexvolume import relabel_evidence
from ..checks.flexvolume.drivers import ELF, MARK, launch, parse_record
from ..inputs.settings import NodeSettings
from ..model.inspected_node import Driver, InspectedNode

USUAL_DIRECTORIES = (
    "/usr/libexec/kubernetes/kubelet-plugins/volume/exec",
    "/etc/origin/kubelet-plugins/volume/exec",
    "/etc/kubernetes/kubelet-plugins/volume/exec",
)
CONFIGURED = re.compile(r"""volume-plugin-dir["']?:[\s\[-]*["']?(/[^\s"'\],]*)""")


def inspect(shell: Shell, settings: NodeSettings, init_by_default: bool) -> InspectedNode:
    survey = run(shell, source("survey"), mount_table=settings.mount_table, config_dir=settings.config_dir)
    directories = settings.plugin_dirs or plugin_directories(survey)
    listing = run(shell, source("list_drivers"), dict.fromkeys(directories))
    if settings.plugin_dirs and len(values(listing, "absent")) == len(set(directories)):
        notes = [f"None of flexvolume_plugin_dirs exists: {', '.join(directories)}"]
    else:
        notes = []

    described = _by_directory(listing)
    shared = {path: facts[0][1] for facts in described for path in values(facts, "depends_on")}
    drivers = [_driver(dict(facts), shared, dict(survey)["bash"]) for facts in described]
    allowed = [d for d in drivers if not (d.problem or d.hidden) and settings.may_run_init(d.name, init_by_default)]
    if allowed:
        script = "".join(f"run_init init {settings.init_timeout} {shlex.quote(d.executable)}\n" for d in allowed)
        for driver, (_, captured) in zip(allowed, run(shell, script), strict=True):
            driver.init = captured
    return InspectedNode(
        names=[settings.node_name] if settings.node_name else values(survey, "name"),
        directories=directories,
        drivers=drivers,
        mounts=relabel_evidence.parse_mounts(dict(survey)["mounts"]),
        declared=settings.declared,
        init_timeout=settings.init_timeout,
        service=settings.service,
        init_refused=settings.run_init is not None,
        notes=notes,
    )


def plugin_directories(survey: Facts) -> list[str]:
    if unreadable := values(survey, "unreadable"):
        raise HostError(f"{unreadable[0]} cannot be read. Use become for this host, or set flexvolume_plugin_dirs")
    node, master = (CONFIGURED.findall("\n".join(values(survey, key))) for key in ("node_config", "master_config"))
    return [path.rstrip("/") for path in (*(node or USUAL_DIRECTORIES), *master)]


def _by_directory(listing: Facts) -> list[Facts]:
    described: list[Facts] = []
    for key, value in listing:
        if key == "directory":
            described.append([])
        if key != "absent":
            described[-1].append((key, value))
    return described


def _driver(facts: dict[str, str], shared: dict[str, str], bash: str) -> Driver:
    driver = Driver(facts["directory"], facts["identity"], restart_pending="restart" in facts)
    content = facts.get("content", "")
    if "content" not in facts:
        driver.problem = f"it holds no executable named {driver.file_name}"
    elif "runnable" not in facts:
        driver.problem = f"{driver.file_name} is not executable"
    elif not content.startswith(("#!", ELF)):
        # A shell would run it all the same, and Kubernetes does not.
        driver.problem = f"{driver.file_name} has no #! line"
    else:
        driver.launch = launch(driver.file_name, content, facts.get("link_target", ""), bash)
        driver.obstacle = driver.launch.get("problem", "")
    if user := shared.get(facts.get("path", "")):
        driver.obstacle = f"the driver in {user} is a symlink to it, and would change with it"
    _read_state(driver, facts, content)
    return driver


def _read_state(driver: Driver, facts: dict[str, str], content: str) -> None:
    backup = f".{driver.file_name}.orig"
    wraps = MARK in content[:200] or backup in content
    if "record" not in facts:
        if MARK in content[:200]:
            driver.state, driver.obstacle = "tampered", "it is wrapped, but its undo record is gone"
        elif facts["backup"]:
            driver.obstacle = f"{backup} exists, and is not this collection's"
        return
    try:
        driver.record = parse_record(facts["record"])
    except ValueError as error:
        driver.state, driver.obstacle = "tampered", f"its undo record {error}"
        return
    if driver.identity != driver.record["wrapper"]:
        driver.state = "superseded"
        if wraps:
            driver.state, driver.obstacle = "tampered", "its wrapper has been edited"
    elif facts["backup"] != driver.record["original"]:
        driver.state, driver.obstacle = "tampered", f"{backup} is not the original that was recorded"
    else:
        driver.state, driver.obstacle = "wrapped", ""
