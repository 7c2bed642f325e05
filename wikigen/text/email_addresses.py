"""Finding email addresses, and not the other things that are written with `@`."""

import re
from collections.abc import Iterator

from wikigen.text.secrets import Range

_DOMAIN = re.compile(r"@[^\W_][\w-]{0,62}(?:\.[\w-]{1,63}){0,8}\.([A-Za-z]{2,24})(?![A-Za-z0-9_(])")
_LOCAL_PART = re.compile(r"[^\W_][\w.+%-]{0,63}\Z")
_ASCII_LOCAL_PART = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.+%-]{0,63}(?:\[bot\])?\Z")
_KOTLIN_LABELS = {"this", "super", "return"}
_FILE_ENDINGS = set("png jpg jpeg gif svg webp js ts css json tgz patch service".split())
_USUAL_ENDINGS = {"com", "org", "net", "edu", "gov", "io"}
# The start of a line of code, with no quote or comment in it, up to where an operand would stand.
_BEFORE_OPERAND = re.compile(r"[^\"'`#<]*?(?:[=(\[,+*/-]|\b(?:return|yield|assert)|\w:)\s*")


def email_addresses(text: str, is_code: bool) -> Iterator[Range]:
    for domain in _DOMAIN.finditer(text) if "@" in text else ():
        at = domain.start()
        window = max(at - 70, 0)
        # Chinese has no spaces, so letters of other scripts count only where there are no others.
        name = _ASCII_LOCAL_PART.search(text, window, at) or _LOCAL_PART.search(text, window, at)
        if not name or name[0] in _KOTLIN_LABELS or domain[1] in _FILE_ENDINGS:
            continue
        is_git_remote = name[0] == "git" and text[domain.end() : domain.end() + 1] in (":", "/")
        follows_password = re.search(r"://[^\s/:]*:[^\s/]*\Z", text[window:at])
        prefix = text[max(at - 200, 0) : name.start()].rpartition("\n")[2]
        if not (is_git_remote or follows_password or _is_matrix_product(domain, prefix, is_code)):
            yield name.start(), domain.end()


def _is_matrix_product(domain: re.Match[str], prefix: str, is_code: bool) -> bool:
    """Python multiplies matrices with `@`, as in `q@k.mT`."""
    ending = domain[1]
    if ending.lower() in _USUAL_ENDINGS or "-" in domain[0]:
        return False
    if domain[0].startswith("@self.") or re.search("[a-z][A-Z]", ending):
        return True
    if is_code:
        is_comment = (
            prefix.lstrip().startswith(("*", "/")) or "//" in prefix or re.search(r"[A-Z]\w+: *\Z", prefix)
        )
        return not is_comment and bool(_BEFORE_OPERAND.fullmatch(prefix))
    return domain[0].index(".") == 2 and len(ending) > 3
