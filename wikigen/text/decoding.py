"""Bytes to text."""

import codecs

from wikigen.text.notebooks import is_notebook, notebook_text

_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def is_binary(data: bytes) -> bool:
    """Git's own rule, but for UTF-16 and UTF-32, which are text."""
    return b"\0" in data[:8000] and not data.startswith(_WIDE_MARKS)


def decode_file(path: str, data: bytes) -> str | None:
    """Like `decode`, but a notebook gives its cells. Its output may hold anything, and is never read."""
    text = decode(data)
    return notebook_text(text) if text is not None and is_notebook(path) else text


def decode(data: bytes) -> str | None:
    """The text without its BOM and with "\\n" for CRLF, or None when no encoding fits."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        matches = from_bytes(data)
        best = matches.best()
        if best is None:
            return None
        # A few accents in English text fit many code pages equally well; Windows' is by far the likeliest.
        western = [match for match in matches if "cp1252" in match.could_be_from_charset]
        text = str(western[0] if western and western[0].chaos <= best.chaos else best)
    return text.removeprefix("\ufeff").replace("\r\n", "\n")
