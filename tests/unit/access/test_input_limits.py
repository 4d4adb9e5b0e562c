"""Catalogs and archives that would lose an entry, or take all the memory."""

import gzip
import io
import json
import tarfile

import pytest

from plugins.plugin_utils.access.files import archives
from plugins.plugin_utils.inputs import catalogs

PACKAGE = {"schema": "olm.package", "name": "db", "defaultChannel": "stable"}
CHANNEL = {"schema": "olm.channel", "package": "db", "name": "stable", "entries": [{"name": "db.v1"}]}


def loaded(directory, *objects):
    (directory / "catalog.json").write_text("\n".join(map(json.dumps, objects)))
    return catalogs.load({"4.18": [str(directory)]}, ["db"])


@pytest.mark.parametrize(
    ("channel", "cause"),
    [
        (CHANNEL | {"schema": "olm.Channel"}, "Did you mean olm.channel"),
        (CHANNEL | {"schema": "olm.chanel"}, "Did you mean olm.channel"),
        (CHANNEL | {"schema": "olm.channel "}, "Did you mean olm.channel"),
        ({key.replace("schema", "Schema"): value for key, value in CHANNEL.items()}, "Write it as `schema`"),
        ({key.replace("package", "Package"): value for key, value in CHANNEL.items()}, "lacks `package`"),
    ],
)
def test_a_misspelt_object_of_a_catalog_is_refused(tmp_path, channel, cause):
    with pytest.raises(ValueError, match=f"catalog.json, which .*{cause}"):
        loaded(tmp_path, PACKAGE, channel)


def test_a_catalog_may_have_other_schemas(tmp_path):
    others = [{"schema": schema, "package": "db"} for schema in ("olm.deprecations", "olm.package.v2", "acme.channel")]
    (package,) = loaded(tmp_path, PACKAGE, *others, CHANNEL)
    assert list(package.channels) == ["stable"]


def test_the_limit_of_a_catalog_holds_for_its_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr(catalogs, "MAX_MEGABYTES", 3)
    packed = gzip.compress(json.dumps(PACKAGE).encode() + b" " * 2_000_000)
    (tmp_path / "a.json").write_bytes(packed)
    assert catalogs.located(str(tmp_path)) == str(tmp_path)
    (tmp_path / "b.json").write_bytes(packed)
    with pytest.raises(ValueError, match="unpack to more than 3 MB"):
        catalogs.located(str(tmp_path))


@pytest.mark.parametrize("before", [0, 1])
@pytest.mark.parametrize("kind", archives.LONG_HEADERS)
def test_a_huge_header_is_refused_unread(tmp_path, kind, before):
    header = tarfile.TarInfo("name")
    header.type, header.size = kind, 4 * 10**9
    (archive := tmp_path / "a.tgz").write_bytes(gzip.compress(tarfile.TarInfo("a").tobuf() * before + header.tobuf()))
    with pytest.raises(ValueError, match="more than 64 kB"):
        list(archives.members(archive, 100))


@pytest.mark.parametrize("layout", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_long_names_are_read_and_count_towards_the_limit(tmp_path, layout):
    with tarfile.open(archive := tmp_path / "a.tgz", "w:gz", format=layout) as tar:
        for number in range(300):
            tar.addfile(tarfile.TarInfo(f"{'a/' * 2000}{number}"), io.BytesIO())
    assert len(list(archives.members(archive, 2))) == 300
    with pytest.raises(ValueError, match="unpacks to more than 1 MB"):
        list(archives.members(archive, 1))
