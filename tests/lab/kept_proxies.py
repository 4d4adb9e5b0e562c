"""The collection's own `oc proxy`, kept from test to test as it is kept from task to task in a run."""

import contextlib
import os
from types import SimpleNamespace

from plugins.plugin_utils.access.live.client import Access, Client
from plugins.plugin_utils.access.live.proxy import ProxyApi, Sharing
from plugins.plugin_utils.access.shell import LocalShell

from . import binaries

_children = []


def sharing(plane, kubeconfig, login):
    """One for the plane's own kubeconfig lasts as long as the plane, and any other until that is rewound."""
    is_lasting = str(kubeconfig) == str(plane.kubeconfig)

    @contextlib.contextmanager
    def lifeline():
        end, own_end = os.pipe()
        (plane.own_for_good if is_lasting else plane.own)(SimpleNamespace(stop=lambda: os.close(own_end)))
        yield end
        os.close(end)

    return Sharing((plane.lasting_files if is_lasting else plane.directory) / f"proxy-{login}", "", lifeline)


def adopt(api):
    """The proxy outlives it, and Python warns of a running child that nothing refers to."""
    _children[:] = [child for child in (*_children, api._process) if child and child.poll() is None]
    return api


def connect(plane, program=None):
    """The administrator's way to the server, for a test that calls the reader or the writer itself."""
    shell = LocalShell({"HOME": str(plane.lasting_files)})
    program = program or binaries.oc()
    client = Client(shell, Access(str(program), str(plane.kubeconfig), "lab", named=True, timeout=30))
    return adopt(ProxyApi(client, shell.environment, sharing(plane, plane.kubeconfig, program.name)))
