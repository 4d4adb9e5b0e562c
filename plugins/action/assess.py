"""See the module of this name for the documentation."""

from functools import partial

from ..filter.rules import decide
from ..plugin_utils.run import snapshots
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    perform = partial(snapshots.assess, decide=decide)
