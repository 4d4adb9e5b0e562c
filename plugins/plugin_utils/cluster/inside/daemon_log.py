"""The head of a machine config daemon's log, where it describes its node once, as it starts.

Only names and versions are taken from it: an older daemon goes on to log the content of a file that has drifted.
"""

import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from ...model.reads import LogHeads
from ..kinds.pods import Pod
from .facts import VERSIONED_PACKAGE, Facts, Package, packages_of

NAMESPACE, DAEMON = "openshift-machine-config-operator", "machine-config-daemon"
HEAD_BYTES = 32_768
"""In real logs of 4.18, all that is read here comes within the first 14 kB. Each earlier boot adds a line."""
# A must-gather has the kubelet's time before each line, and the node's own copy of a log has the stream too.
PREFIX = re.compile(r"(?m)^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)(?: std(?:out|err) [FP])? ?")
MESSAGE = r"(?m)^[IW]\d{4} [\d:.]+ +\d+ \w+\.go:\d+\] "
COUNTED = re.compile(MESSAGE + r"Found \d+ requested local packages.*\n.")
UNSUPPORTED = re.compile(MESSAGE + r"Unsupported package (.+)$")
BOOT_IMAGE = re.compile(MESSAGE + r"CoreOS aleph version:.*\n((?:[{ ].*\n)+)")
FIELD = re.compile(r" +([A-Za-z]+):(?: (.*)|$)")


@dataclass
class _Deployment:
    is_booted: bool
    fields: dict[str, list[str]] = field(default_factory=dict)
    """The lines of each."""


def daemons(pods: Iterable[Pod]) -> dict[str, Pod]:
    """By node, of the pods in the operator's namespace."""
    own = (pod for pod in pods if DAEMON in (pod.daemon_set, pod.labels.get("k8s-app")) and pod.namespace == NAMESPACE)
    return {pod.node: pod for pod in own if pod.node and not (pod.deleted or pod.has_ended)}


def heads(pods: Iterable[Pod]) -> LogHeads[Facts]:
    names = {pod.node: pod.name for pod in pods}
    return LogHeads("the logs of the machine config daemons", facts_in, NAMESPACE, DAEMON, names, HEAD_BYTES)


def facts_in(log: str) -> Facts:
    """A log that has been rotated has lost its head, and tells nothing."""
    text = PREFIX.sub("", log.replace("\r\n", "\n"))
    deployments = _deployments(text)
    if not (booted := next((deployment for deployment in deployments if deployment.is_booted), None)):
        return Facts(boot_image=_boot_image(text))
    listed = list(_packages(booted.fields))
    return Facts(
        packages=(*listed, *_unlisted(UNSUPPORTED.findall(text), listed)),
        has_every_request=bool(COUNTED.search(text)),
        boot_image=_boot_image(text),
    )


def boot_image_in(log: str) -> Facts:
    """For the log of an earlier boot. All else in it may have changed since."""
    return Facts(boot_image=facts_in(log).boot_image)


def _boot_image(text: str) -> str | None:
    found = BOOT_IMAGE.search(text)
    version = found and re.search(r'"(?:version|build)": *"([\w.-]{1,60})"', found[1])
    return version[1] if version else None


def _deployments(text: str) -> list[_Deployment]:
    """From the output of `rpm-ostree status`. None of them, if the log ends before that does."""
    lines = f"\n{text}".partition("\nDeployments:\n")[2].splitlines()
    block = list(takewhile(lambda line: line[:1] in " *●", lines))
    found: list[_Deployment] = []
    value: list[str] = []
    for line in block if len(block) < len(lines) else ():
        if found and (named := FIELD.match(line)):
            found[-1].fields[named[1]] = value = [named[2] or ""]
        elif re.match(r"[ *●] \S", line):
            found.append(_Deployment(is_booted=line[0] != " "))
        else:
            value.append(line.strip())
    return found


def _packages(fields: dict[str, list[str]]) -> Iterator[Package]:
    def words(*names: str) -> list[str]:
        return shlex.split(" ".join(line for name in names for line in fields.get(name, ())))

    def overridden(*names: str) -> list[str]:
        groups = (group for name in names for line in fields.get(name, ()) for group in line.split(","))
        return [package for group in groups for package in _overridden(group.split())]

    yield from packages_of("layered", words("LayeredPackages"))
    yield from packages_of("local", words("LocalPackages", "LocalForcedPackages"))
    yield from packages_of("removed", overridden("RemovedBasePackages"))
    yield from packages_of("replaced", overridden("LocalOverrides", "RemoteOverrides", "ReplacedBasePackages"))


def _overridden(words: list[str]) -> list[str]:
    """Names that share a version come before it, as in `a b 1.0-1` and `a b 1.0-1 -> 1.1-1`."""
    if "->" in words:
        return words[: max(0, words.index("->") - 1)] or words[-1:]
    return words[:-1] or [word for word in words if not word.startswith("repo=")]


def _unlisted(requests: list[str], listed: list[Package]) -> Iterator[Package]:
    """The status hides a request that has no effect. The daemon names it, and does not say what kind it is."""
    known = {package.name for package in listed}
    for package in packages_of("inactive", dict.fromkeys(requests)):
        if package.name not in known:
            yield package._replace(kind="replaced") if VERSIONED_PACKAGE.fullmatch(package.request) else package
