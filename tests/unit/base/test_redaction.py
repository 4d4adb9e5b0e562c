"""Credentials go by their place in the text. Names, links and an error's words stay."""

import os
import re
import tarfile
import time
from pathlib import Path

import pytest

from plugins.plugin_utils.base.excerpts import as_one_line
from plugins.plugin_utils.base.redaction import without_secrets

PLACES = [
    "proxyconnect tcp: http://u:{}@proxy:3128: i/o timeout",
    'parse "https://corp%5Cuser:{}@proxy.example.com": invalid port',
    'parse "http://u:two {} words@proxy:3128": net/url: invalid userinfo',
    "redis://:{}@cache:6379/0",
    "https://first.last@example.com:{}@proxy/",
    "dial u:{}@tcp(db:3306)/shop",
    "using proxy user:{}@proxy.example.com:3128",
    "jdbc:oracle:thin:scott/{}@db:1521/shop",
    "+ curl -u u:{} https://example.com",
    "curl -sku 'admin:{}' https://example.com",
    "curl --proxy-user=u:{}",
    "skopeo copy --src-creds u:{} a b",
    "oc login -u kubeadmin -p {} https://api:6443",
    "mysql -h db -uroot -p{} shop",
    "<password>{}</password>",
    '<wsse:Password Type="text"><![CDATA[{}]]></wsse:Password>',
    '<property name="bindPassword" value="{}"/>',
    "Server=db;User Id=sa;Password={};Encrypt=true",
    "host=db user=app password={} sslmode=off",
    "bindPassword: {}",
    "dbPass={}",
    "  passphrase: three words {}",
    "login failed, password: {}",
    "{{'password': '{}'}}",
    '{{"smtp_auth_password":"a\\"{}"}}',
    "{{User:app Password:{} Port:1}}",
    "CREATE USER app IDENTIFIED BY '{}'",
    "+ export DATABASE={}",
]
TOKEN_PLACES = [
    'Post "https://hooks.slack.com/services/T000/B000/{}": EOF',
    "https://discord.com/api/webhooks/1234/{}",
    "https://acme.webhook.office.com/webhookb2/a@b/IncomingWebhook/{}/c",
    "https://api.telegram.org/bot1234:{}/sendMessage",
    "https://chat.example.com/hooks/{}",
    "https://chat.googleapis.com/v1/spaces/A/messages?key={0}&token={0}",
    "https://api:6443/apis/build.openshift.io/v1/namespaces/a/buildconfigs/b/webhooks/{}/generic",
    "https://{}@github.com/acme/repo.git",
    "https://example.com/graph?channel=stable-4.18&access_token={}",
    "https://bucket.s3.amazonaws.com/a?X-Amz-Credential={0}&X-Amz-Signature={0}",
    "authorization: bearer {}",
    "Proxy-Authorization: Basic {}==",
    'map["Authorization":["Token {}"]]',
    "X-Api-Key: {}",
    "redirect=%2Fa%3Ftoken%3D{}%26b",
    "Cookie: theme=dark; _oauth_proxy={}",
    "client-key-data: {}",
    "aws_secret_access_key = {}",
    "AccountName=a;AccountKey={}==;EndpointSuffix=core.windows.net",
    "clientSecret: {}",
    "secret={}",
    "pushed with ghp_{}",
]
KEPT = [
    "Risk ARODNSWrongBootSequence applies. https://issues.redhat.com/browse/MCO-958",
    "OVNInterConnectTransitionIPsec: AWSOldBootImagesLackAfterburn",
    "See https://github.com/openshift/runbooks/blob/0123456789abcdef0123456789abcdef01234567/alerts/KubeAPIDown.md",
    "https://docs.google.com/document/d/1aBcDeFgHiJkLmNoPqRsTuVwXyZaBcDeFgH/edit",
    "https://access.redhat.com/solutions/7001234 and https://example.com/@team/post?ID=4",
    "https://docs.example.com/admission/webhooks/troubleshooting and ssh://git@github.com/acme/repo",
    '"https://mirror:5000 is down, so write to ops@example.com"',
    'Get "https://api.example.com:6443/apis/user.openshift.io/v1/users/dana@example.com": EOF',
    "invalid username/password: unauthorized: authentication required",
    "unable to retrieve auth token: invalid username/password: unauthorized: Please login",
    "failed to read password: open /etc/htpasswd: no such file or directory",
    f"docker://mirror:5000/ocp/release:4.18@sha256:{'ab12' * 16} and release:4.18@sha256:{'ab12' * 16}",
    "serviceAccount:registry@acme.iam.gserviceaccount.com lacks a role, write to mailto:help@example.com",
    'missing secret: v4-0-config-system-session, secret="openshift-etcd/etcd-all-certs"',
    "oc login --token=[hidden] -u system:admin, then mkdir -p /tmp/a",
    "k8s.io/client-go@v0.31.1/tools/cache/reflector.go:243: failed to list",
    'Post "https://oauth2.googleapis.com/token": dial tcp: i/o timeout',
    'MountVolume.SetUp failed for volume "aws-credentials" : secret "ebs-cloud-credentials" not found',
    "Created Secret/signing-key -n openshift-service-ca because it was missing",
    'CNI request failed: "K8S_POD_NAMESPACE=shop;K8S_POD_NAME=db-0"',
    "automountServiceAccountToken=false, oauth: 500, bypass=on",
]


@pytest.mark.parametrize("password", ["Pw9", "hunter", "Pw/9zq", "p@ss!zq", "zq#1?x", "a,zq;b&c", "12345678"])
@pytest.mark.parametrize("place", PLACES)
def test_no_part_of_a_password_stays(place, password):
    shown = as_one_line(place.format(password))
    assert "[hidden]" in shown
    assert (password in shown, "zq" in shown) == (False, False), shown


@pytest.mark.parametrize("token", ["Zq8x7Lk2Mn4Pq6Rs8Tu0Vw", "abcdefghijklmnopqrstuvwxyz", "0123456789abcdef" * 2])
@pytest.mark.parametrize("place", TOKEN_PLACES)
def test_a_token_goes(place, token):
    assert token[-8:] not in as_one_line(place.format(token))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("dial http://u:Pw/9@proxy:3128: refused", "dial http://[hidden]@proxy:3128: refused"),
        ("u:Pw9@tcp(db:3306)/shop", "u:[hidden]@tcp(db:3306)/shop"),
        ("/graph?token=Pw9&channel=fast", "/graph?token=[hidden]&channel=fast"),
        ('{"token":"Pw9","error":"expired"}', '{"token":[hidden],"error":"expired"}'),
    ],
)
def test_what_is_around_a_credential_stays(text, shown):
    assert without_secrets(text) == without_secrets(shown) == shown


@pytest.mark.parametrize("text", KEPT)
def test_names_links_and_words_stay(text):
    assert as_one_line(text) == text


@pytest.mark.skipif("LAB_UPSTREAM" not in os.environ, reason="LAB_UPSTREAM names no copy of Red Hat's data")
def test_every_real_risk_keeps_its_name_and_its_link():
    with tarfile.open(Path(os.environ["LAB_UPSTREAM"]) / "cincinnati-graph-data.tar.gz") as tar:
        texts = [tar.extractfile(entry).read().decode() for entry in tar if re.search(r"edges/.*yaml", entry.name)]
    words = {word for text in texts for word in re.findall(r"^(?:name|url): *(\S+)", text, re.M)}
    assert len(words) > 100
    lines = [line for word in words for line in (word, f"Reason: {word} applies", f"{word}: The update is exposed.")]
    assert [line for line in lines if as_one_line(line) != line] == []


@pytest.mark.parametrize(
    "unit",
    [
        "a",
        "A",
        "a:",
        " a:",
        "://a:",
        "\\",
        "password=",
        'token="\\',
        "<token>",
        "-u a",
        "--",
        "login ",
        "\n ",
        "pwd: ,",
    ],
)
def test_the_time_grows_with_the_length_and_no_faster(unit):
    def seconds(length):
        started = time.process_time()
        without_secrets(unit * (length // len(unit)))
        return time.process_time() - started

    # A machine's speed can change between two measurements.
    assert any(seconds(32_000) < 16 * seconds(4_000) + 0.05 for _ in range(3))
