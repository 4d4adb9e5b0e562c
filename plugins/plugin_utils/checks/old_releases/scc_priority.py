"""SCC admission rewrites pods on update, so the upgrade's storage migration cannot write them back."""

import hashlib
import json
from collections.abc import Iterator

from ...model.details import Migrate, Receipt
from ...model.rule import INSTALLER_HOLDS, InstallerNeeds
from ..toolkit import (
    RECORDS,
    Change,
    Finding,
    Json,
    Note,
    Record,
    Resource,
    Rule,
    Snapshot,
    Upgrade,
    Variable,
    by_name,
    count,
    dig,
    edits,
    listing,
    name_of,
    records_of,
    seconds,
    unrestored,
    whole_object,
)
from .migration import Result, cause_of, grouped

SCCS = Resource(
    "securitycontextconstraints",
    ("/apis/security.openshift.io/v1/securitycontextconstraints", "/api/v1/securitycontextconstraints"),
    keep=whole_object,
)
PRIVILEGED = "privileged"
SKIP_MIGRATION = ["-e", "openshift_upgrade_pre_storage_migration_enabled=false"]
HIGHEST_PRIORITY = 2**31 - 1
EVERYONE = ("system:authenticated", "system:authenticated:oauth", "system:serviceaccounts")
TIMEOUT = Variable(
    "scc_priority_migration_timeout", seconds, 7200, "How long one storage migration may take", "old_rules", type="int"
)


class SccPriority(Rule):
    id = "scc_priority"
    role = "scc_priority"
    source = "https://bugzilla.redhat.com/show_bug.cgi?id=1383707"
    effect = "blocks_update"
    impact = "The installer migrates all stored objects first, and stops if one of them cannot be written back."
    fix = "Migrates the refused pods with `privileged` first, then puts the priority back."
    options = by_name(TIMEOUT)
    precedes_installer = True
    follow_ups = ("migrate_pods", "record")
    resources = (SCCS, RECORDS)

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        return upgrade.version.release <= (3, 7)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        records = records_of(self.id, snapshot)
        privileged = _privileged(snapshot)
        receipt = next((r for r in records if _facts(r).get("for") == _situation(snapshot)), None)
        if left := unrestored(self.id, snapshot):
            yield Finding(
                object=PRIVILEGED,
                summary="An earlier run raised the priority of the SCC privileged, and did not put it back.",
                evidence=left + _exposure(privileged),
                remedy=(
                    "Run restore to put the priority back. The remediate playbook also does that first. "
                    "You cannot waive this finding."
                ),
                waivable=False,
            )
        # Where a migration is to stand in for the installer's own, it must be this run's.
        elif receipt and (snapshot.options.get(INSTALLER_HOLDS, True) or _migrated_cleanly(snapshot)):
            yield Note(f"A clean storage migration on {snapshot.upgrade.version} is on record, from {receipt.since}.")
            if _facts(receipt)["raised"] and INSTALLER_HOLDS not in snapshot.options:
                yield Note(
                    "The installer's own migration would fail on the same pods, now that the priority is back. "
                    f"Start the installer with {' '.join(SKIP_MIGRATION)}"
                )
        elif "migrate" in snapshot.observations:
            yield from _after_migration(snapshot, privileged)
        elif rivals := _rivals(snapshot, privileged):
            migrate = _migration(snapshot, "migrate", "Migrate storage: write every object back unchanged")
            yield Finding(
                object=PRIVILEGED,
                summary=(
                    "The storage migration is at risk: other SCCs come before privileged, and may "
                    "rewrite existing pods."
                ),
                evidence=[
                    *map(_describe, rivals),
                    "Only the migration itself can show whether pods are refused, and assess does not run the "
                    "migration.",
                    *_exposure(privileged),
                ],
                changes=[migrate, *_raise(snapshot, privileged, "Only if pods are refused: raise")],
            )

    def for_installer(self, snapshot: Snapshot) -> InstallerNeeds:
        if not snapshot.options[INSTALLER_HOLDS]:
            return InstallerNeeds(SKIP_MIGRATION if _migrated_cleanly(snapshot) else [])
        privileged = _privileged(snapshot)
        changes = _raise(snapshot, privileged, "For the installer's run, raise")
        return InstallerNeeds([], PRIVILEGED, changes, _exposure(privileged))


def _migrated_cleanly(snapshot: Snapshot) -> bool:
    """In this run."""
    return "migrate" in snapshot.observations and _outcome(snapshot).clean


def _facts(record: Record) -> Json:
    return record.details.facts if isinstance(record.details, Receipt) else {}


def _privileged(snapshot: Snapshot) -> Json | None:
    return next((scc for scc in snapshot.items(SCCS) if name_of(scc) == PRIVILEGED), None)


def _outcome(snapshot: Snapshot) -> Result:
    first = Result.from_json(snapshot.observations["migrate"])
    if "migrate_pods" not in snapshot.observations:
        return first
    others = Result(first.total, [failure for failure in first.failures if not failure.is_immutable_pod], first.aborted)
    return others + Result.from_json(snapshot.observations["migrate_pods"])


def _after_migration(snapshot: Snapshot, privileged: Json | None) -> Iterator[Finding]:
    first = Result.from_json(snapshot.observations["migrate"])
    refused = [failure.object for failure in first.failures if failure.is_immutable_pod]
    retried = "migrate_pods" in snapshot.observations
    result = _outcome(snapshot)
    summary = f"The storage migration was refused for {count(len(refused), 'pod')}, which SCC admission rewrites."
    evidence = [f"These pods were refused: {listing(refused)}", *_exposure(privileged)] if refused else []

    if result.clean:
        description = f"Record the clean migration of {count(first.total, 'object')} on {snapshot.upgrade.version}"
        receipt = Change("record", description, Receipt({"for": _situation(snapshot), "raised": retried}))
        summary = summary if refused else "The storage migration was at risk, and passed with no SCC changed."
        yield Finding(object=PRIVILEGED, summary=summary, evidence=evidence, changes=[receipt])
    elif refused and not (retried or result.aborted) and (changes := _raise(snapshot, privileged, "Raise")):
        again = f"Migrate the {count(len(refused), 'refused pod')} again"
        changes.append(_migration(snapshot, "migrate_pods", again, refused))
        yield Finding(object=PRIVILEGED, summary=summary, evidence=evidence, changes=changes)
    else:
        if refused and not (retried or result.aborted):
            evidence.append(
                "The priority cannot be raised, because the SCC privileged is missing, is already first, or cannot "
                "be put first."
            )
        if result.aborted:
            evidence.append(f"The migration did not finish: {result.aborted}")
        remedy = (
            cause_of(result.aborted).remedy
            if result.aborted
            else "Fix the objects that could not be migrated, then run again."
        )
        yield Finding(object=PRIVILEGED, summary="The storage migration failed.", evidence=evidence, remedy=remedy)
        for cause, failures in grouped(result.failures).items():
            yield Finding(
                object=failures[0].object or failures[0].resource,
                summary=f"{count(len(failures), 'object')} could not be migrated: {cause.summary}.",
                evidence=[f"{failure.resource} {failure.object}: {failure.message}" for failure in failures],
                remedy=cause.remedy,
            )


def _priority(scc: Json) -> int:
    return int(scc.get("priority") or 0)


def _rivals(snapshot: Snapshot, privileged: Json | None) -> list[Json]:
    """The SCCs that admission tries first. Being the least restrictive, privileged loses every tie."""
    others = [scc for scc in snapshot.items(SCCS) if scc is not privileged]
    ahead = [scc for scc in others if privileged is None or _priority(scc) >= _priority(privileged)]
    return sorted(ahead, key=lambda scc: (-_priority(scc), name_of(scc)))


def _raise(snapshot: Snapshot, privileged: Json | None, verb: str) -> list[Change]:
    rivals = _rivals(snapshot, privileged)
    if privileged is None or not rivals or _priority(rivals[0]) >= HIGHEST_PRIORITY:
        return []
    priority = _priority(rivals[0]) + 1
    was = edits.spelled(edits.state_of(privileged, ("priority",)))
    description = f"{verb} the priority of privileged from {was} to {priority}"
    return [
        edits.set_fields("raise", description, snapshot, SCCS, privileged, {("priority",): priority}, temporary=True)
    ]


def _describe(scc: Json) -> str:
    strategies = ("runAsUser", "seLinuxContext", "fsGroup", "supplementalGroups")
    fills = [name for name in strategies if dig(scc, name, "type", default="RunAsAny") != "RunAsAny"]
    fills += ["capabilities"] if scc.get("requiredDropCapabilities") or scc.get("defaultAddCapabilities") else []
    fills += [name for name in ("readOnlyRootFilesystem", "seccompProfiles") if scc.get(name)]
    return f"The SCC {name_of(scc)} has priority {json.dumps(scc.get('priority'))}" + (
        f", and sets {listing(fills)}" if fills else ""
    )


def _exposure(privileged: Json | None) -> list[str]:
    users, groups = dig(privileged, "users", default=[]), dig(privileged, "groups", default=[])
    subjects = [f"user {user}" for user in users] + [f"group {group}" for group in groups]
    lines = [f"While the SCC privileged is first, it admits the new pods of: {', '.join(subjects) or 'nobody'}"]
    if broad := [group for group in groups if group in EVERYONE]:
        lines.append(
            f"WARNING: {listing(broad)} covers nearly every new pod, and such a pod then runs as the user that its "
            "image names."
        )
    return lines


def _migration(snapshot: Snapshot, step: str, description: str, pods: list[str] | None = None) -> Change:
    return Change(step, description, Migrate(snapshot.options[TIMEOUT.name], pods), observation=step)


def _situation(snapshot: Snapshot) -> Json:
    """A clean migration holds while the version and the SCCs stay as they were."""
    sccs = {
        name_of(scc): {
            key: value for key, value in scc.items() if value and key not in ("apiVersion", "kind", "metadata")
        }
        for scc in snapshot.items(SCCS)
    }
    digest = hashlib.sha256(json.dumps(sccs, sort_keys=True).encode()).hexdigest()
    return {"version": str(snapshot.upgrade.version), "sccs": digest}


RULE = SccPriority()
