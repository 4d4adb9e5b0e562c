"""A session on a gather, in place of one on a cluster."""

from pathlib import Path

from ..access.live.client import Access
from ..access.offline import gather
from ..access.offline.gather_api import GatherApi
from ..base.errors import ApiError, InputError
from ..base.text import now
from ..inputs.settings import GATHER, Settings
from ..journal.session import Session
from ..read.identity import identify

NO_CLIENT = Access("", "", "", named=False, timeout=0)


def session_on_gather(host: str, settings: Settings, scratch: Path) -> tuple[Session, str]:
    """With a note on its age."""
    try:
        directory = gather.directory_of(settings.gather, scratch, settings.gather_megabytes)
        api = GatherApi(directory)
        time = api.gather.time
        cluster_id, upgrade = identify(api, settings.cluster_version, settings.target_version)
    except ValueError as error:
        raise InputError(f"{GATHER}: {settings.gather} {error}.") from None
    except ApiError as error:
        raise InputError(f"{GATHER} does not tell the cluster's version: {error}") from None
    chosen = (settings.selected, settings.only, settings.skip, settings.options)
    server = f"the gather {settings.gather}"
    session = Session(host, NO_CLIENT, server, cluster_id, upgrade, *chosen, str(directory), time or now())
    when = f"of {time}" if time else "that has no timestamp, and is taken to be new"
    return session, f"This is the state in a gather {when}."
