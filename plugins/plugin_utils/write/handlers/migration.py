"""Running the migration with the client's own command where it has one."""

from collections.abc import Iterator
from itertools import groupby

from ...access.api import Api
from ...access.live.client import Client
from ...access.shell import TIMED_OUT
from ...base.objects import Json, key_of
from ...checks.old_releases.migration import Result, parse
from ...model.details import Migrate
from ..handler import Handler
from ..write_back import WriteBack

COMMAND = ("adm", "migrate", "storage")


class Migrating(Handler[Migrate], of=Migrate):
    def make(self) -> Json:
        client, api, progress = self.surroundings.client, self.surroundings.api, self.surroundings.progress
        pods, timeout = self.details.pods, self.details.timeout
        if not client.has_flag("--include", *COMMAND):
            write_back = WriteBack(api, progress, timeout)
            result = write_back.everything() if pods is None else write_back.pods(pods)
        elif pods is None:
            progress("Running oc adm migrate storage. It reports nothing until it has finished.")
            result = _run(client, timeout, "--include=*")
        else:
            result = Result()
            for first, last in _ranges(api, pods):
                progress(f"Migrating pods {first} to {last}")
                # --to-key is exclusive, and "!" sorts before every character of a name.
                keys = (f"--namespace={first.partition('/')[0]}", f"--from-key={first}", f"--to-key={last}!")
                result += _run(client, timeout, "--include=pods", *keys)
                if result.aborted:
                    break
        return result.to_json()


def _run(client: Client, timeout: int, *arguments: str) -> Result:
    # Before 3.10 the command only lists without --confirm. Later clients ignore the flag.
    done = client.run(*COMMAND, *arguments, "--confirm", timeout=timeout)
    if done.code == TIMED_OUT:
        return Result(aborted="scc_priority_migration_timeout ran out")
    return parse(done.stdout, done.stderr, done.code)


def _ranges(api: Api, refused: list[str]) -> Iterator[tuple[str, str]]:
    """Key ranges that hold refused pods alone: admission marks each pod that it passes with the winning SCC."""
    wanted = set(refused)
    for namespace in sorted({key.partition("/")[0] for key in wanted}):
        present = sorted(map(key_of, api.items(f"/api/v1/namespaces/{namespace}/pods")))
        for is_refused, keys in groupby(present, wanted.__contains__):
            if is_refused:
                run = list(keys)
                yield run[0], run[-1]
