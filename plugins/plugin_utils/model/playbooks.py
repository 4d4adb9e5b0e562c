"""What sets the collection's playbooks apart. The rest of the code goes by these traits, and never by a name."""

from __future__ import annotations

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Playbook:
    name: str
    writes: bool = False
    saves_plan: bool = False
    follows_plan: bool = False
    undoes: bool = False
    """It runs after the upgrade, and a fault that its work brings back is no failure."""
    runs_installer: bool = False
    concludes: bool = True
    """It ends by assessing everything again and reporting, and only then fails."""


ASSESS = Playbook("assess", saves_plan=True)
REMEDIATE = Playbook("remediate", writes=True, follows_plan=True)
RESTORE = Playbook("restore", writes=True, undoes=True)
UPGRADE = Playbook("upgrade_control_plane", writes=True, runs_installer=True)
REPORT = Playbook("report")
USERS_OWN = Playbook("", follows_plan=True, concludes=False)
PLAYBOOKS = {playbook.name: playbook for playbook in (ASSESS, REMEDIATE, RESTORE, UPGRADE, REPORT, USERS_OWN)}
# These roles do a playbook's work within a user's own.
PLAYBOOKS |= {f"{whole.name} role": replace(whole, name="", concludes=False) for whole in (ASSESS, RESTORE, UPGRADE)}
