"""Manifests and CI files, read by their own formats' parsers."""

import json
import re
import tomllib
from itertools import pairwise
from typing import Any

from wikigen.model.files import SourceFile

_JSON_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_TRAILING_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*")|,(?=\s*[}\]])')


def parse_manifest(file: SourceFile) -> dict[str, Any]:
    """TOML, or JSON with the comments that `tsconfig.json` allows. Raises `ValueError`."""
    try:
        if file.path.endswith(".toml"):
            return tomllib.loads(file.text)
        document = json.loads(_TRAILING_COMMA.sub(r"\1", _JSON_COMMENT.sub(r"\1", file.text)) or "{}")
    except RecursionError as error:
        raise ValueError("it is nested too deeply") from error
    return document if isinstance(document, dict) else {}


def read_manifest(file: SourceFile) -> dict[str, Any]:
    """Empty where the file does not parse."""
    try:
        return parse_manifest(file)
    except ValueError:
        return {}


def value_at(document: Any, *keys: str) -> Any:
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def yaml_values(text: str) -> list[tuple[str, int, int]]:
    """The last key before each string value, and its place. Aliases, which may multiply, are skipped."""
    import yaml

    try:
        tokens = list(yaml.scan(text, yaml.SafeLoader))
    except (yaml.YAMLError, RecursionError):
        return []
    key, values = "", []
    for before, token in pairwise(tokens):
        if isinstance(token, yaml.ScalarToken) and isinstance(before, yaml.KeyToken):
            key = token.value
        elif isinstance(token, yaml.ScalarToken):
            values.append((key, token.start_mark.index, token.end_mark.index))
    return values
