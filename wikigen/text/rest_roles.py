"""The roles and references of reStructuredText and MyST, as a reader should see them."""

import re

_MARKED = re.compile(
    # A quotation that was cut short may end inside a role.
    r"(?P<role>:[a-z][a-z:+-]{1,24}:|(?<![\w$/])\{[a-z][a-z:+-]{1,24}\})`(?P<content>[^`]{1,300})(?:`|\Z)"
    r"|(?<![\w`])`(?P<reference>[^`\s][^`]{0,300})`__?(?!\w)"
    r"|``[^`]{1,300}``|`[^`]{1,300}`"
)
_TITLED = re.compile(r"(.*\S)(\s*<([^<>]+)>)", re.DOTALL)
_OF_WORDS = (":ref:", ":doc:", ":term:")
_NUMBERED = {":issue:": "#", ":pr:": "#", ":pep:": "PEP ", ":rfc:": "RFC ", ":cve:": "CVE-"}


def role_parts(content: str, role: str = "") -> tuple[str, str, str, str]:
    """What stands between a role's backticks: the markup before, the words shown, that after, the target."""
    titled = _TITLED.fullmatch(content)
    # In code, brackets that follow a name at once are those of a generic type.
    if titled and (titled[2][0].isspace() or is_of_words(role)):
        return "", titled[1], titled[2], titled[3]
    shown = content
    if content.startswith(("~", ".", "!")):
        shown = content.lstrip("~.!").rpartition(".")[2] if content[0] == "~" else content[1:]
    return content[: len(content) - len(shown)], shown, "", content


def is_of_words(role: str) -> bool:
    """Whether the role shows prose, as against a name in the code."""
    return _as_rest(role).startswith(_OF_WORDS)


def _as_rest(role: str) -> str:
    return role.replace("{", ":").replace("}", ":")


def without_roles(text: str) -> str:
    """A role that names code is left as that name in backticks, and any other as its words."""
    return _MARKED.sub(_shown, text) if "`" in text else text


def _shown(found: re.Match[str]) -> str:
    if found["reference"]:
        return role_parts(found["reference"])[1]
    if not (role := _as_rest(found["role"] or "")):
        return found[0]
    shown = role_parts(found["content"], role)[1]
    if role in _NUMBERED:
        return _NUMBERED[role] * shown[:1].isdigit() + shown
    return shown if is_of_words(role) else f"`{shown}`"
