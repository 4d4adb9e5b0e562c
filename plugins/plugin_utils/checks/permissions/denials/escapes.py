"""Undoing what loggers, JSON and Python do to a message, however many times over."""

import re

COLOUR = r"\[[0-9;]{0,40}[mK]"
RAW_COLOUR = re.compile("\x1b" + COLOUR)
SPELLED_ESCAPES = ("u001b[", "u001B[", "x1b[", "033[")
# Anchored at the first backslash of a run, or a long run would be scanned once for each of them.
SPELLED_COLOUR = re.compile(rf"\\(?<!\\\\)\\*(?:u001[bB]|x1b|033){COLOUR}")
BACKSLASHES = re.compile(r"\\\\+")
FOLD = re.compile(r"\n +")
PUNCTUATION = {f"\\u{ord(char):04x}": char for char in "\"'&="}
CODE_POINTS = re.compile(r"(?:\\u[0-9a-fA-F]{4})+")
BYTES = re.compile(r"(?:\\x[0-9a-f]{2})+")


def without_colours(text: str) -> str:
    text = RAW_COLOUR.sub("", text)
    return SPELLED_COLOUR.sub("", text) if any(escape in text for escape in SPELLED_ESCAPES) else text


def single_backslashes(text: str) -> str:
    return BACKSLASHES.sub(r"\\", text)


def flattened(text: str) -> str:
    """With plain quotes at every depth, plain spaces, and lines that YAML folded joined again."""
    if "\\" in text:
        text = single_backslashes(text).replace('\\"', '"').replace("\\'", "'").replace("\\/", "/")
        for escape, char in PUNCTUATION.items() if "\\u00" in text else ():
            text = text.replace(escape, char)
    if "&" in text:
        text = text.replace("&quot;", '"').replace("&#34;", '"')
    return FOLD.sub(" ", text.replace("\r", "").replace("\N{NO-BREAK SPACE}", " "))


def value(text: str) -> str:
    """A name as it was before it was escaped. Other backslashes stay: DOMAIN\\nick is a user."""
    if "\\" in text:
        text = CODE_POINTS.sub(lambda run: _unhex(run[0], "\\u").decode("utf-16-be", "replace"), text)
        text = BYTES.sub(lambda run: _text_of(_unhex(run[0], "\\x")), text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&") if "&" in text else text


def _unhex(run: str, prefix: str) -> bytes:
    return bytes.fromhex(run.replace(prefix, ""))


def _text_of(raw: bytes) -> str:
    """Python spells both the bytes of UTF-8 and Latin-1 characters this way."""
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("latin-1")
