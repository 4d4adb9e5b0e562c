"""A disconnected cluster cannot get the next release: its images, mirror rules or signatures are missing."""

from collections.abc import Iterator
from dataclasses import replace

from ...cluster.kinds.mirrors import signed_in
from ...model.reads import Pulled
from ..toolkit import NOT_APPLICABLE, Explained, Finding, Note, Reads, Snapshot, count, listing
from ..views import INFRASTRUCTURE, MIRRORS, RELEASES, components_of, is_hosted, mirrors_of
from . import known_updates, mirrored_release, route
from .mirrored_release import CHECK, PULL_SECRET, SIGNATURES, MirroredRelease
from .update_graph import UPDATE_GRAPH

NO_RULES = "Apply the ImageDigestMirrorSet that oc-mirror wrote, and wait for the pools to roll it out."
NO_ACCESS = (
    f"Log in to the mirror, or set {PULL_SECRET} to a file with the mirror's credentials. "
    "If the mirror's certificate is refused, add its CA to the trust store of the machine that runs oc."
)


class ReleaseNotMirrored(Explained):
    id = "release_not_mirrored"
    source = "https://github.com/openshift/cluster-version-operator/blob/main/pkg/cvo/updatepayload.go"
    effect = "blocks_update"
    lead_time = "days"
    impact = (
        "The cluster refuses a release that it cannot pull or verify. "
        "A missing component image is noticed only in the middle of the update."
    )
    product = "openshift"
    options = {**known_updates.OPTIONS, **mirrored_release.OPTIONS}
    resources = (*known_updates.RESOURCES, *mirrored_release.RESOURCES)
    also_reads = known_updates.PERMISSIONS

    def reads(self, snapshot: Snapshot) -> Reads:
        if not route.lies_ahead(snapshot.upgrade):
            return
        yield INFRASTRUCTURE
        yield from MIRRORS
        yield from known_updates.reads(snapshot)
        if (mirrored := _ours(snapshot)) and mirrored.depends_on_mirror:
            yield from mirrored.reads()

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        mirrored = _ours(snapshot) if route.lies_ahead(snapshot.upgrade) else None
        if mirrored and mirrored.depends_on_mirror:
            signature = () if mirrored.reaches_red_hat else _signature(snapshot, mirrored)
            yield from (_if_disconnected(mirrored, found) for found in (*_rules(mirrored), *signature))
            yield from _in_the_mirror(mirrored) if mirrored.is_checked else _not_asked(mirrored)
            yield from _for_later_hops(mirrored)
        elif mirrored and mirrored.has_mirror and mirrored.needs_sigstore:
            yield from _not_asked(mirrored)
            yield from _for_later_hops(mirrored)
        elif mirrored and (retrieved := mirrored.version.condition("RetrievedUpdates")).reason == "RemoteFailed":
            summary = "The cluster cannot reach its update service, and no mirror rule covers the release."
            remedy = (
                f"If the cluster is disconnected, mirror {mirrored.hop.end}. "
                "If the cluster can pull from quay.io, add a waiver."
            )
            yield Finding(
                object="rules",
                summary=summary,
                evidence=retrieved.as_evidence(),
                remedy=remedy,
                status="unknown",
                waivable=True,
            )
        else:
            yield NOT_APPLICABLE


def _ours(snapshot: Snapshot) -> MirroredRelease | None:
    """None where the release is someone else's to provide."""
    if is_hosted(snapshot):
        return None
    return None if (mirrored := MirroredRelease(snapshot)).is_providers else mirrored


def _if_disconnected(mirrored: MirroredRelease, found: Finding | Note) -> Finding | Note:
    """What only a disconnected cluster needs is no blocker, while nothing shows that the cluster is one."""
    if isinstance(found, Note) or mirrored.reaches_red_hat or mirrored.is_disconnected:
        return found
    doubt = "That matters only if the cluster is disconnected, and nothing shows whether it is."
    return replace(
        found,
        summary=f"{found.summary} {doubt}",
        evidence=[*found.evidence, *mirrored.version.condition("RetrievedUpdates").as_evidence()],
        remedy=f"If the cluster can reach Red Hat, set its channel or add a waiver. If it cannot: {found.remedy}",
        status="unknown",
        waivable=True,
    )


def _rules(mirrored: MirroredRelease) -> Iterator[Finding]:
    lacking = [] if mirrored.repositories else [RELEASES]
    if lacking := lacking + ([] if mirrors_of(mirrored.rules, mirrored.components) else [mirrored.components]):
        summary = f"No mirror rule covers {listing(lacking)}, which holds the images of {mirrored.hop.end}."
        evidence = [
            "The cluster's mirror rules cover "
            f"{listing(sorted({rule.source for rule in mirrored.rules})) or 'nothing'}."
        ]
        # A connected cluster pulls what no rule covers from its source.
        yield Finding(
            object="rules",
            summary=summary,
            evidence=evidence,
            remedy=NO_RULES,
            effect="advice" if mirrored.reaches_red_hat else None,
        )


def _signature(snapshot: Snapshot, mirrored: MirroredRelease) -> Iterator[Finding | Note]:
    signed = {digest for digests in snapshot.items(SIGNATURES) for digest in digests}
    unused = signed - {past.image.partition("@")[2] for past in mirrored.version.history}
    subject, release = f"{mirrored.hop.end}/signature", mirrored.hop.end
    if mirrored.digest in signed:
        return
    if mirrored.version.has_signature_stores:
        yield Note(
            "The ClusterVersion names its own signature stores. They were not checked for the release's signature."
        )
    elif mirrored.digest or not unused:
        evidence = [
            f"No ConfigMap in openshift-config-managed has a signature of {mirrored.digest or 'a new release'}."
        ]
        remedy = "Apply the signature ConfigMap that oc-mirror wrote for this release. Do not force the update."
        yield Finding(
            object=subject,
            summary=f"The cluster has no signature of {release}, so it cannot verify that release.",
            evidence=evidence,
            remedy=remedy,
        )
    else:
        summary = f"The digest of {release} is not known, so its signature cannot be looked up."
        evidence = [f"The cluster has signatures of {count(len(unused), 'image')} that it has not run."]
        remedy = f"Set {UPDATE_GRAPH}. Or name the exact release in remediation_target_version, and set {CHECK}=true."
        yield Finding(
            object=subject,
            summary=summary,
            evidence=evidence,
            remedy=remedy,
            status="unknown",
            waivable=True,
        )


def _for_later_hops(mirrored: MirroredRelease) -> Iterator[Note]:
    for hop in mirrored.later_hops:
        start, end = hop.ends.start.release, hop.ends.end.release
        components, signed = components_of(end[0]), signed_in(end)
        whose = " of the release and of its components" if components in signed else " of the release"
        text = f"Mirror {hop.end} before the update to it" + f", with the Sigstore signatures{whose}" * bool(signed)
        if not mirrors_of(mirrored.rules, components):
            text += f". Its components are in {components}, which no mirror rule covers yet"
        if start != end:
            yield Note(f"{text}.", gate=start)


def _not_asked(mirrored: MirroredRelease) -> Iterator[Finding | Note]:
    yield Note(
        f"The mirror was not checked for the images of {mirrored.hop.end}. To check the mirror, set {CHECK}=true."
    )
    if mirrored.needs_sigstore:
        summary = (
            "The mirror must hold the release's Sigstore signature from 4.21, and those of its components from 4.22. "
            "The mirror was not checked."
        )
        yield Finding(
            object=f"{mirrored.hop.end}/sigstore",
            summary=summary,
            remedy=f"To check the mirror, set {CHECK}=true.",
            status="unknown",
            waivable=True,
        )


def _in_the_mirror(mirrored: MirroredRelease) -> Iterator[Finding | Note]:
    release, again = mirrored.hop.end, f"Mirror {mirrored.hop.end} with oc-mirror, then assess again."
    if not (answers := mirrored.release_answers()):
        summary = f"The mirror cannot be checked for {release}, because {release} is not an exact release."
        remedy = f"Set {UPDATE_GRAPH}, or name the exact release of the next update in remediation_target_version."
        yield from (
            [Finding(object=f"{release}/image", summary=summary, remedy=remedy, status="unknown")]
            if mirrored.repositories
            else ()
        )
        return
    yield from _lacking(f"{release}/image", f"the release image of {release}", answers, again)
    resign = "Mirror the release again with a version of oc-mirror that copies signatures."
    yield from _lacking(
        f"{release}/sigstore", f"the Sigstore signature of {release}", mirrored.sigstore_answers(), resign
    )
    components = mirrored.component_answers()
    yield from _lacking_components(f"{release}/components", "", release, components, again)
    # A component that is missing has been reported, and mirroring it brings its signature.
    signatures = {
        name: own
        for name, own in mirrored.component_sigstore_answers().items()
        if not all(answer.failure for answer in components[name])
    }
    subject = f"{release}/component-sigstore"
    yield from _lacking_components(subject, "the Sigstore signature of ", release, signatures, resign)


def _lacking_components(
    subject: str, part: str, release: str, answers: dict[str, list[Pulled]], remedy: str
) -> Iterator[Finding]:
    """`part` says what of each component was asked for, if not the image itself."""
    failed = {name: own for name, own in answers.items() if all(answer.failure for answer in own)}
    if absent := [name for name, own in failed.items() if all(answer.is_absent for answer in own)]:
        summary = f"The mirror lacks {part}{count(len(absent), 'component')} of {release}: {listing(absent)}."
        evidence = [
            f"The mirror lacks {part}the component {name}: "
            f"{listing(answer.name for answer in failed[name]) or 'no mirror rule covers it'}."
            for name in absent
        ]
        yield Finding(object=subject, summary=summary, evidence=evidence, remedy=remedy, effect="stalls_update")
    elif failed:
        doubtful = {answer.failure: answer for own in failed.values() for answer in own if not answer.is_absent}
        what = f"{part}{count(len(failed), 'component')} of {release}"
        yield from _lacking(subject, what, list(doubtful.values()), remedy)


def _lacking(subject: str, what: str, answers: list[Pulled], remedy: str) -> Iterator[Finding]:
    """One mirror that has it is enough."""
    if answers and all(answer.failure for answer in answers):
        evidence = [answer.failure if answer.is_absent else f"{answer.name}: {answer.failure}" for answer in answers]
        if all(answer.is_absent for answer in answers):
            yield Finding(object=subject, summary=f"The mirror lacks {what}.", evidence=evidence, remedy=remedy)
        else:
            yield Finding(
                object=subject,
                summary=f"The mirror could not be checked for {what}.",
                evidence=evidence,
                remedy=NO_ACCESS,
                status="unknown",
            )


RULE = ReleaseNotMirrored()
