"""Requests as one client command each, for a client on another host. It may be as old as OpenShift 3."""

import json
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from ...base.errors import ApiError
from ...base.objects import NAMED_BY_TOKEN, Json
from ...base.paths import Collection
from ...base.redaction import without_secrets
from ...base.text import first_line
from ..api import FIELD_MANAGER, Api, PodJob, Replies, decode, object_path
from ..shell import TIMED_OUT
from . import monitoring, pod_exec
from .batch import Batch, Request
from .client import Client

CODES = {
    "BadRequest": 400,
    "Unauthorized": 401,
    "Forbidden": 403,
    "NotFound": 404,
    "MethodNotAllowed": 405,
    "AlreadyExists": 409,
    "Conflict": 409,
    "Expired": 410,
    "Gone": 410,
    "Invalid": 422,
    "TooManyRequests": 429,
}


def failure(stderr: str) -> ApiError:
    lines = [line for line in stderr.splitlines() if not re.match(r"Warning: |[IWE]\d{4} ", line)]
    line = without_secrets(first_line("\n".join(lines) or stderr))
    if match := re.match(r"Error from server(?: \((\w+)\))?: (.*)", line):
        absent = "could not find the requested resource" in line or line.endswith(" not found")
        return ApiError(CODES.get(match[1] or ("NotFound" if absent else ""), 500), match[2])
    if "must be logged in" in line:
        return ApiError(401, "Unauthorized")
    if re.match(r"The .* is invalid", line):
        return ApiError(422, line.removeprefix("The "))
    return ApiError(0, line.removeprefix("error: ") or "the client failed with no message")


class CommandApi(Api):
    few_namespaces = 20

    def __init__(self, client: Client) -> None:
        self._client, self.program = client, client.access.program
        self._prefix = client.access.prefix
        self._batches: list[Batch] = []

    @contextmanager
    def prefetch(self, paths: Iterable[str], reviews: Iterable[tuple[str, Json]] = ()) -> Iterator[None]:
        requests: list[Request] = [(("get", "--raw", self._prefix + path), None) for path in paths]
        requests += [(self._creation(collection), body) for collection, body in reviews]
        self._batches.append(Batch(self._client, (request for request in requests if not self._holder(*request))))
        try:
            yield
        finally:
            # What is left over must never answer a later read.
            self._batches.pop()

    def _holder(self, arguments: tuple[str, ...], body: Json | None) -> Batch | None:
        return next((batch for batch in self._batches if batch.has(arguments, body)), None)

    def ask_registry(self, arguments: Sequence[str]) -> str:
        return self._client.output(*arguments)

    def run_in_pods(self, job: PodJob, pods: Sequence[str]) -> dict[str, str | ApiError]:
        return pod_exec.run(self._client, job, pods)

    def ask_monitoring(self, urls: Sequence[str], authority: str, paths: Sequence[str]) -> Replies:
        return monitoring.ask(self._client, CommandApi, urls, authority, paths)

    def close(self) -> None:
        """Nothing stays open between commands."""

    def ask_the_time(self) -> None:
        """A client shows headers only in its log. An old one logs the token too, so the rest stays on the host."""
        sent, request = time.time(), self._client.script("get", "--raw", f"{self._prefix}/version", "--v=8")
        dates = self._client.shell.run(f"{request} 2>&1 | sed -n 's/^.*[[:space:]]Date: //p'").stdout.splitlines()
        if not dates:
            raise ApiError(0, "the server did not tell the time")
        self.clock.note(dates[-1], sent)

    def get_once(self, path: str) -> Json:
        return decode(self.text_once(path))

    def text_once(self, path: str) -> str:
        return self._run("get", "--raw", self._prefix + path)

    def create(self, collection: str, body: Json) -> Json:
        return decode(self._run(*self._creation(collection), body=body))

    def _creation(self, collection: str) -> tuple[str, ...]:
        raw = self._client.has_flag("--raw", "create")
        how = ["--raw", self._prefix + collection] if raw else ["--output=json", "--validate=false"]
        return "create", *how, "-f", "-"

    def replace(self, collection: str, name: str, body: Json) -> Json:
        # A token must stay out of the arguments. Otherwise --raw is needed: a plain replace rewrites an annotation.
        if collection.rpartition("/")[2] in NAMED_BY_TOKEN:
            return decode(self._run("replace", "--output=json", "--validate=false", "-f", "-", body=body))
        return decode(self._run("replace", "--raw", self._prefix + object_path(collection, name), "-f", "-", body=body))

    def patch(self, collection: str, name: str, operations: list[Json]) -> None:
        manager = [f"--field-manager={FIELD_MANAGER}"] * self._client.has_flag("--field-manager", "patch")
        self._run("patch", *_addressed(collection, name), "--type=json", *manager, f"--patch={json.dumps(operations)}")

    def delete(self, collection: str, name: str, options: Json) -> None:
        if self._client.has_flag("--raw", "delete"):
            self._run("delete", "--raw", self._prefix + object_path(collection, name), "-f", "-", body=options)
        else:
            # An old client cannot send preconditions. Callers have just read the object, which narrows the gap.
            wait = ["--wait=false"] if self._client.has_flag("--wait", "delete") else []
            self._run("delete", *_addressed(collection, name), *wait)

    def _run(self, *arguments: str, body: Json | None = None) -> str:
        batch = self._holder(arguments, body)
        done = batch.take(arguments, body) if batch else self._client.run(*arguments, body=body)
        if done.code == TIMED_OUT:
            raise ApiError(0, f"no reply within {self._client.access.timeout} s")
        if done.code:
            # What a failed read has printed may be part of a log.
            raise self._client.explained(failure(done.stderr or ("" if arguments[0] == "get" else done.stdout)))
        return done.stdout


def _addressed(collection: str, name: str) -> list[str]:
    group, version, namespace, plural = Collection.at(collection)
    resource = f"{plural}.{version}.{group}" if group else plural
    return [f"{resource}/{name}", *([f"--namespace={namespace}"] if namespace else [])]
