"""Putting one question to many nodes. A node that does not answer costs only its own answer."""

import glob
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any
from urllib.parse import urlencode

from ..access.api import Api, PodJob, object_path
from ..access.node import node_scripts
from ..access.waits import Progress, retried
from ..base.errors import MALFORMED, ApiError, Cause, Missing
from ..model.reads import Gathered, LogHeads, OfNodes, Script
from ..model.snapshot import EVERYWHERE, Entry

FAILURES_IN_A_ROW = 24
"""After so many, the fault is not one node's, and each further node would take its own time to fail."""
NOT_TRIED = f"not tried, since {FAILURES_IN_A_ROW} nodes in a row had failed"
GATHERED_BYTES = 2**20
SCRIPT_CAUSES: dict[int, Cause] = {401: "logged_out", 403: "inspection_forbidden"}

Answer = tuple[str, Any, Missing | None]


def answers(api: Api, read: OfNodes[Any], progress: Progress) -> Entry:
    if isinstance(read, LogHeads):
        found = _log_heads(api, read, progress)
    elif isinstance(read, Script) and api.is_live:
        found = _script(api, read, progress)
    elif isinstance(read, Gathered) and not api.is_live:
        found = _gathered(api, read)
    else:
        return Entry({EVERYWHERE: ""}, is_served=False)
    return Entry({EVERYWHERE: ""}, {"": list(found)})


def _kept(read: OfNodes[Any], node: str, reply: Callable[[], Any], cause: Cause) -> Answer:
    try:
        return node, read.keep(reply()), None
    except (*MALFORMED, RecursionError):
        return node, None, Missing(read.label, cause, "its answer does not have the expected form")


def _log_heads(api: Api, read: LogHeads[Any], progress: Progress) -> Iterator[Answer]:
    query = urlencode({"container": read.container, "previous": "false", "limitBytes": read.size})
    pods = f"/api/v1/namespaces/{read.namespace}/pods"
    paths = [f"{object_path(pods, pod)}/log?{query}" for pod in read.pods.values()]
    failures: list[ApiError] = []

    def head(node: str, path: str) -> Answer:
        try:
            if len(earlier := failures[:]) >= FAILURES_IN_A_ROW:
                raise ApiError(earlier[0].code, NOT_TRIED)
            text = retried(partial(api.text_once, path), only=429)
        except ApiError as error:
            # The container has not started, or the pod has just gone.
            if error.code in (400, 404):
                return node, None, None
            if api.is_live:
                failures.append(error)
            return node, None, Missing(read.label, error.cause(api.is_live), str(error), namespace=read.namespace)
        failures.clear()
        is_cut = len(text.encode(errors="replace")) >= read.size
        return _kept(read, node, lambda: text.rpartition("\n")[0] if is_cut else text, "unusable")

    with api.prefetch(paths), ThreadPoolExecutor(api.logs_at_once) as pool:
        for answer in (pool.map if api.logs_at_once > 1 else map)(head, read.pods, paths):
            progress(f"Reading {read.label}")
            yield answer


def _script(api: Api, read: Script[Any], progress: Progress) -> Iterator[Answer]:
    script = node_scripts.whole(node_scripts.source(read.name), read.arguments)
    job, nodes = PodJob(read.namespace, read.container, read.prefix, script), list(read.pods)
    hopeless: ApiError | None = None
    for start in range(0, len(nodes), FAILURES_IN_A_ROW):
        progress(f"Inspecting the nodes: {start} of {len(nodes)} done")
        pods = {node: read.pods[node] for node in nodes[start : start + FAILURES_IN_A_ROW]}
        replies = dict.fromkeys(pods.values(), hopeless) if hopeless else api.run_in_pods(job, list(pods.values()))
        for node, pod in pods.items():
            if isinstance(reply := replies[pod], ApiError):
                yield node, None, Missing(read.label, SCRIPT_CAUSES.get(reply.code, "inspection_failed"), str(reply))
            else:
                yield _kept(read, node, partial(_by_key, reply), "inspection_failed")
        if len(errors := [reply for reply in replies.values() if isinstance(reply, ApiError)]) == len(replies):
            hopeless = ApiError(errors[0].code, NOT_TRIED)


def _by_key(output: str) -> dict[str, str]:
    if "end" not in (facts := dict(node_scripts.facts_in(output))):
        raise ValueError("The output is cut short.")
    return facts


def _gathered(api: Api, read: Gathered[Any]) -> Iterator[Answer]:
    # A gather's own files give the names, and they go into a path.
    for node in (node for node in read.nodes if node.strip(".") and "/" not in node):
        text = api.gathered(read.pattern.format(node=glob.escape(node)), read.member, GATHERED_BYTES)
        if text is not None:
            yield _kept(read, node, partial(str, text), "unusable")
