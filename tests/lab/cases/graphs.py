"""Answers of the update service, and clusters that are offered updates."""

import hashlib

CHANNELS = "io.openshift.upgrades.graph.release.channels"
RELEASES = "quay.io/openshift-release-dev/ocp-release"


def digest(version):
    return f"sha256:{hashlib.sha256(version.encode()).hexdigest()}"


def image(version):
    return f"{RELEASES}@{digest(version)}"


def channels_of(version, families=("candidate", "fast", "stable", "eus")):
    """A channel has the minor release before its own, and an even one the two before."""
    minor = int(version.split(".")[1])
    minors = range(minor, minor + (2 if minor % 2 else 3))
    return [f"{family}-4.{own}" for family in families for own in minors if family != "eus" or own % 2 == 0]


def risk(name, *rules):
    """Each rule is a query, or a whole matching rule. With none it applies always."""
    rules = [{"type": "PromQL", "promql": {"promql": rule}} if isinstance(rule, str) else rule for rule in rules]
    url = f"https://issues.example.com/{name}"
    return {
        "name": name,
        "message": f"{name} breaks things.",
        "url": url,
        "matchingRules": rules or [{"type": "Always"}],
    }


def graph(*edges, only_fast=()):
    """An edge is two versions, and then its risks."""
    names = list(dict.fromkeys(name for edge in edges for name in edge[:2]))

    def node(name):
        channels = channels_of(name, ("candidate", "fast")) if name in only_fast else channels_of(name)
        return {"version": name, "payload": image(name), "metadata": {CHANNELS: ",".join(channels)}}

    return {
        "version": 1,
        "nodes": list(map(node, names)),
        "edges": [[names.index(start), names.index(end)] for start, end, *risks in edges if not risks],
        "conditionalEdges": [{"edges": [{"from": a, "to": b}], "risks": risks} for a, b, *risks in edges if risks],
    }


def offer(version):
    return {"version": version, "image": image(version), "channels": channels_of(version)}


def conditional(version, recommended, *risks):
    condition = {"type": "Recommended", "status": recommended, "reason": risks[0]["name"], "message": "See the risks."}
    return {"release": offer(version), "risks": list(risks), "conditions": [condition]}


def cluster_version(version, channel, *offers, unreachable=""):
    """Each offer is a version, or a conditional update. `unreachable` is the reason why it gets none."""
    retrieved = {"type": "RetrievedUpdates", "status": "False" if unreachable else "True", "reason": unreachable}
    status = {
        "desired": offer(version),
        "history": [{"version": version, "state": "Completed", "image": image(version)}],
        "conditions": [retrieved],
        "availableUpdates": [offer(name) for name in offers if isinstance(name, str)],
        "conditionalUpdates": [update for update in offers if not isinstance(update, str)],
    }
    return {"metadata": {"name": "version"}, "spec": {"channel": channel}, "status": status}
