from pathlib import Path

import pytest

from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.checks.old_releases.migration import OTHER, Failure, cause_of, parse
from plugins.plugin_utils.write.write_back import WriteBack

RECORDED = Path(__file__).parents[5] / "shared" / "inputs" / "migrate-storage"
REFUSAL = 'Pod "web-1" is invalid: spec: Forbidden: pod updates may not change fields other than `containers[*].image`'
ONE_ERROR = "summary: total=9 errors=1 ignored=0 unchanged=8 migrated=0\nerror: 1 resources failed to migrate\n"
NO_ERROR = "summary: total=9 errors=0 ignored=0 unchanged=9 migrated=0\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "head",
    [
        "error:     pods/web-1 -n shop",
        "error:     -n shop pods/web-1",
        "E1101 00:50:38.722587 error:     -n shop pods/web-1",
    ],
)
def test_three_shapes_and_no_dump_of_the_pod(head, newline):
    dump = '{"Env":[{"Value":"hunter2\u2028error: -n x pods/y: z"}]}\n\nA: hunter2\n'
    result = parse(f"{head}: {REFUSAL}\n{dump}{ONE_ERROR}".replace("\n", newline), "error: exit directly", 1)
    assert [(f.object, f.is_immutable_pod) for f in result.failures] == [("shop/web-1", True)]
    assert (result.aborted, "hunter2" in str(result)) == ("", False)


@pytest.mark.parametrize("gap", ["", " "])
def test_a_cluster_scoped_name_with_colons(gap):
    name = "Jo Doe@example.com:system:serviceaccount:ci:jenkins"
    (failure,) = parse(
        f"error:     oauthclientauthorizations.oauth.openshift.io/{name}{gap}: bad: very\n{ONE_ERROR}", "", 1
    ).failures
    assert (failure.object, failure.message) == (name, "bad: very")


@pytest.mark.parametrize(
    ("stdout", "code", "reason"),
    [
        (NO_ERROR, 1, "counted no errors, but exited with 1"),
        (NO_ERROR + 'error: exited without processing all resources: no kind "A/b: c" is registered\n', 1, "no kind"),
        (NO_ERROR.replace("summary", "summary (dry run)"), 0, "no summary"),
        ("", 0, "no summary"),
        (ONE_ERROR, 1, "counted 1 errors, but named 0"),
    ],
)
def test_what_is_not_a_clean_migration(stdout, code, reason):
    result = parse(stdout, "", code)
    assert (result.clean, reason in result.aborted) == (False, True)


def test_tokens_and_values_stay_out_of_failures():
    assert "s3cr3t" not in str(
        Failure.of("oauthaccesstokens.oauth.openshift.io", "", "s3cr3t", 'Token "s3cr3t" is invalid')
    )
    assert "s3cr3t" not in str(
        Failure.of("secrets", "a", "b", 'Secret "b" is invalid: data[k]: Invalid value: "s3cr3t": no')
    )


@pytest.mark.parametrize(
    ("message", "remedy"),
    [
        ('X is invalid: clientName: Internal error: serviceaccounts "j" not found', "Delete the stale"),
        (
            "X is invalid: clientName: Internal error: system:serviceaccount:a:j has no redirectURIs; set one",
            "redirect URI back",
        ),
        ('namespaces "gone" not found', "still terminating"),
        ("the server could not find the requested resource (get pods a)", "Run the migration again."),
        ('no kind "ControllerRevisionList" is registered for version', "same release as the master"),
        ("the server does not allow this method on the requested resource", "newer oc client"),
        ("dial tcp 127.0.0.1:8443: getsockopt: connection refused", "Repair the API server"),
        ("something new", OTHER.remedy),
    ],
)
def test_causes(message, remedy):
    assert remedy in cause_of(Failure.of("things", "", "x", message).message).remedy


def test_a_whole_run_in_which_each_refusal_is_followed_by_the_pods_spec():
    spec = '{"Containers":[{"Name":"app","Args":["error: pods/decoy: no"],"SecurityContext":'
    dump = f'{spec}\n\nA: {{"Capabilities":{{"Drop":["KILL"]}}}}}}]}}\n\nB: null}}]}}\n\n\n'
    refusals = [
        f"E0307 21:05:0{second}.500000 error:     -n {namespace} pods/{name}: {REFUSAL.replace('web-1', name)}\n{dump}"
        for second, (namespace, name) in enumerate([("mail", "relay-7"), ("wiki", "search-0")])
    ]
    end = (
        "summary: total=311 errors=2 ignored=0 unchanged=309 migrated=0\n"
        "info: to rerun only failing resources, add --include=pods\nerror: 2 resources failed to migrate\n"
    )
    failed = parse("".join(refusals) + end, "", 1)
    assert [(f.object, f.is_immutable_pod) for f in failed.failures] == [
        ("mail/relay-7", True),
        ("wiki/search-0", True),
    ]
    assert (failed.total, failed.aborted, "Containers" in str(failed)) == (311, "", False)
    assert parse(NO_ERROR, "", 0).clean


@pytest.mark.skipif(not RECORDED.is_dir(), reason="the recorded output of oc 4.6 is not beside this checkout")
def test_the_output_of_a_real_client():
    failed = parse((RECORDED / "all-resources-exit1.stdout").read_text(), "", 1)
    assert ([f.object for f in failed.failures if f.is_immutable_pod], failed.aborted) == (
        ["shop/web-1-aaaaa", "shop/db-1-bbbbb"],
        "",
    )
    assert parse((RECORDED / "pods-with-priority-raised-exit0.stdout").read_text(), "", 0).clean


class OldServer:
    """Discovery with no verbs, as on 3.5, and one list whose token expires."""

    def __init__(self, refusals):
        self.refusals, self.written, self.expired = refusals, [], False

    def get(self, _path):
        return {"groups": [{"versions": [{"groupVersion": "route.openshift.io/v1"}]}]}

    def find(self, root):
        return {
            "resources": []
            if root == "/api/v1"
            else [{"name": n} for n in ("routes", "routes/status", "projects", "roles")]
        }

    def pages(self, _collection):
        for name in "abcd":
            if name == "c" and not self.expired:
                self.expired = True
                raise ApiError(410, "expired")
            yield {
                "apiVersion": "v1",
                "kind": "RouteList",
                "items": [{"metadata": {"name": name, "namespace": "n", "uid": name}}],
            }

    def replace(self, collection, name, body):
        self.written.append((collection, name, body["kind"]))
        if name in self.refusals:
            raise self.refusals[name]


def test_write_back_writes_each_object_once_and_fails_only_for_real_refusals():
    server = OldServer(
        {
            "a": ApiError(409, "busy"),
            "b": ApiError(404, 'routes "b" not found'),
            "c": ApiError(404, 'namespaces "n" not found'),
        }
    )
    result = WriteBack(server, print, 60).everything()
    assert server.written == [("/oapi/v1/namespaces/n/routes", name, "Route") for name in "abcd"]
    assert (result.total, [failure.object for failure in result.failures]) == (4, ["n/c"])


def test_write_back_stops_when_the_credentials_expire():
    server = OldServer({"b": ApiError(401, "Unauthorized")})
    assert (WriteBack(server, print, 60).everything().aborted, len(server.written)) == (
        "stopped at routes: Unauthorized",
        2,
    )
