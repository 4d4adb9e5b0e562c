"""Pods whose images name no registry."""

from lab.cases import CASES
from lab.cases.explained import owned_by, pod


def test_many_exposed_pods_are_one_finding_by_workload(one):
    replicas = [pod(f"a/web-1-{n}", "nginx", owned_by("ReplicaSet", "web-1")) for n in range(3)]
    others = [pod(f"b/job-{n}", "nginx") for n in range(25)]
    evidence = one("short_image_names", {"pods": replicas + others}, ["4.20.9", "4.21.1"])["evidence"]
    assert (evidence[0], evidence[20]) == ("a/web (Deployment) uses nginx.", "The list leaves out 6 workloads.")


def test_short_names_do_not_block_between_two_releases_that_refuse_them(ask):
    assert ask("short_image_names", ["4.21.0", "4.21.1"], **CASES["short_image_names"][1])["findings"] == []
