"""Text stays text in Markdown, and ordinary text needs no backslash."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from plugins.plugin_utils.report import markdown

READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"\\`*_{}[]()<>|&#~$!@:.-+=\"' ;1a", "  ", "://", "www.", "amp;", "12"]


@pytest.mark.parametrize(
    "plain",
    [
        "Written by assess at 2026-01-15T12:00:00Z. The route is 4.18.9 to 4.19.",
        "pdb_blocks_drain:shop/db (2) is R&D's! It has {a: 1} and 3 > 2.",
    ],
)
def test_ordinary_text_is_left_as_it_is(plain):
    assert markdown.text(plain) == plain


def test_what_a_site_would_act_on_is_set_as_code():
    plain = "Ask @all (see https://x.invalid/a_b), #12, :smile: or shop/*."
    assert markdown.text(plain) == "Ask `@all` (see `https://x.invalid/a_b`), `#12`, `:smile:` or `shop/*`."


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join).filter(str.strip))
def test_any_text_is_shown_as_it_is_in_a_paragraph_and_in_a_cell(plain):
    written = markdown.text(plain)
    for document in (written, markdown.table(["Head"], [written])):
        (*_, last) = (token for token in READER.parse(document) if token.type == "inline")
        assert {child.type for child in last.children} <= {"text", "code_inline"}
        assert "".join(child.content for child in last.children) == plain.strip()
    assert not re.search(r"(?<!\\)<", written)
