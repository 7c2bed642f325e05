"""Printing. Mined text is never markup, and never steers the terminal."""

import json
import re
import shutil
import sys
import textwrap
from typing import Any

from wikigen.errors import WikigenError

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Control characters as visible escapes."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def say(text: str = "", style: str | None = None) -> None:
    if style and sys.stdout.isatty():
        from rich.console import Console

        Console(soft_wrap=True).print(inert(text), style=style, markup=False, highlight=False, emoji=False)
    else:
        encoding = sys.stdout.encoding or "utf-8"
        print(inert(text).encode(encoding, "replace").decode(encoding))


def tell(text: str) -> None:
    """Progress and warnings, which go to standard error."""
    print(inert(text), file=sys.stderr, flush=True)


def print_json(document: Any) -> None:
    print(json.dumps(document, indent=2 if sys.stdout.isatty() else None))


def print_error(error: WikigenError) -> None:
    tell(f"Error: {error}")
    for candidate in getattr(error, "candidates", ()):
        tell(f"  {candidate}")


def wrapped(text: str, indent: str) -> str:
    width = min(shutil.get_terminal_size().columns, 110)
    return textwrap.fill(
        text,
        width,
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
