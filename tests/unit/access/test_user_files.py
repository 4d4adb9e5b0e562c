import gzip
import os

import pytest

from plugins.plugin_utils.access.files.user_files import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_however_it_was_saved(tmp_path, encoding, pack):
    (tmp_path / "f").write_bytes(pack("User Zoë\n".encode(encoding)))
    assert read_text(str(tmp_path / "f"), 1) == "User Zoë\n"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: None, "cannot be read: No such file"),
        (os.mkdir, "is not a regular file"),
        (os.mkfifo, "is not a regular file"),
        (lambda path: path.write_bytes(b"x" * 1_000_001), "is larger than 1 MB"),
        (lambda path: path.write_bytes(gzip.compress(b"x" * 1_000_001)), "is larger than 1 MB"),
        (lambda path: path.write_bytes(gzip.compress(b"x" * 1000)[:-9]), "cannot be read: Compressed file ended"),
        (lambda path: path.write_bytes(b"PK\x03\x04"), "is a zip archive"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(tmp_path, make, message):
    make(tmp_path / "f")
    with pytest.raises(ValueError, match=message):
        read_text(str(tmp_path / "f"), 1)


def test_a_log_that_was_truncated_in_place_is_read_past_its_zeros(tmp_path):
    (tmp_path / "f").write_bytes(bytes(4096) + "User Zoë\n".encode())
    assert read_text(str(tmp_path / "f"), 1).lstrip("\0") == "User Zoë\n"
