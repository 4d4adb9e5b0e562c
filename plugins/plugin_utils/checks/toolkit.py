"""What rules are written with: their base classes, findings, changes, reads, and helpers for objects and text.

Every run imports every rule, so load a table or compile a long pattern in a cached function, on first use. Use
`Snapshot.derived` for what several rules, or a rule's `reads` and `decide`, work out from the same objects.
"""

from ..base import releases, selectors
from ..base.conditions import Condition, condition_of, conditions_in
from ..base.errors import UnreadError
from ..base.excerpts import as_one_line, of_message
from ..base.names import without_templates
from ..base.objects import (
    Json,
    age,
    annotations_of,
    dig,
    is_payload,
    is_platform,
    key_of,
    labels_of,
    name_of,
    namespace_of,
    parse_time,
    text_map,
)
from ..base.patch_ranges import Backport, Exposure, Patches, exposure, has_backport
from ..base.selectors import selects
from ..base.text import count, first_line, listing
from ..base.versions import Release, Upgrade, Version, kubernetes_minor, patches_of, release_name
from ..cluster import daemon_pods, exposed_pods, grace, managed, monitoring_stack, placement, removals
from ..cluster.diagnosis.inquiry import Inquiry
from ..cluster.diagnosis.trace import Trace
from ..cluster.grace import RESTART_TIME
from ..cluster.rollout import before_pools, progress
from ..cluster.rule_bases import (
    FOLLOWED_BY_NAME,
    OF_NODES,
    OF_PODS,
    Explained,
    Fixable,
    OfTarget,
    Traced,
    WithFix,
    traced_finding,
)
from ..model import approvals, edits
from ..model.course import CONTROL_PLANE_ONLY, final_target
from ..model.edits import Path
from ..model.findings import NOT_APPLICABLE, Approval, Change, Command, Effect, Finding, Note, unread
from ..model.inspected_node import Driver
from ..model.reads import Log, Metrics, Reads, Resource, existence, whole_object
from ..model.records import RECORDS, Record, records_of, unrestored
from ..model.rule import SHARED_ROLE, Rule, Settling
from ..model.snapshot import Snapshot
from ..model.variables import Variable, by_name, seconds
