"""Secrets that span lines: private keys in any wrapping, and the data of a Kubernetes secret."""

import base64
import re
from collections.abc import Iterator

from wikigen.text.secrets import REDACTED, Range
from wikigen.text.secrets.values import is_placeholder, looks_random

_LABEL = r"[A-Z0-9 %+]{0,30}(?:(?:PRIVATE|SECRET)(?:[ +]|%20)KEY|OpenVPN [\w -]{1,30}key)[ A-Z0-9]{0,10}"
_BOUNDARY = re.compile(rf"(?P<side>BEGIN|END)[ _+%]{_LABEL}-*")
_LONGEST_BLOCK = 30_000
_LINE_BREAK = r"(?:\n|\\{1,8}[nr]|&#1[03];|<br ?/?>)"
_LINE = re.compile(rf"(.*?)(?:{_LINE_BREAK}|\Z)")
_ENCODED = re.compile(r"[A-Za-z0-9+/]{16,}")
_KEY_HEADER = re.compile(r"\W*(?:(?:Proc-Type|DEK-Info|Version|Comment): .*)?")
_LAST_LINE = re.compile(r"[\s\"'`#*>]*[A-Za-z0-9+/]+=*[\s\"'`,;)+]*")
_PIECE = re.compile(r"[^\n\"'`]+")
_COMMENT_MARK = re.compile(r"\s*(?:(?:#+|//+|\*|>+)\s+)?")
_PUTTY = re.compile(r"Private-Lines: \d+(.{1,10000}?)(?:Private-MAC: \w+|\Z)", re.DOTALL)
_KEY_MEMBER = re.compile(
    r"\b(?:d|p|q|dp|dq|qi|k)\\?[\"']?\s*:\s*\\?[\"']?([\w+/-]{20,}=*)"
    r"|<(?:D|P|Q|DP|DQ|InverseQ)>([A-Za-z0-9+/=]{20,})<"
)

# These are how base64 begins a DER sequence, OpenSSH's format, PEM, and a JSON object.
_ENCODED_START = re.compile(r"(?:M[CEFHI]|b3BlbnNzaC|LS0t|Ci0t|ewo|eyJ)[A-Za-z0-9+/]{40,}=*")
_WRAPPED_LINE = re.compile(
    rf"[ \t\"'+,\\]{{0,9}}{_LINE_BREAK}{{1,2}}[\s\"'+>#]{{0,80}}([A-Za-z0-9+/]{{2,}}=*)(?![\w:(.-]| \w)"
)
_DER_PRIVATE_KEY = re.compile(rb"\x30(?:\x82..|\x81.|.)\x02\x01(?:\x00[\x02\x30]|\x01[\x04\x30])", re.DOTALL)
_DECODED_SECRET = re.compile(rb'PRIVATE KEY|openssh-key-v1|"(?:auths|private_key|password|client_secret)"')

_SECRET_KIND = re.compile(r"\bkind[\"']?: *[\"']?Secret\b")
_YAML_DATA = re.compile(r"^([ \t>#]*(?:- )?)(?:data|stringData):[ \t]*(?:#.*)?$", re.MULTILINE)
_FLOW_DATA = re.compile(r"\b(?:data|stringData)[\"']?\s*:\s*\{((?:\"(?:\\.|[^\"\\])*\"|[^{}\"])*)\}")
_FLOW_VALUE = re.compile(r":\s*(?:\"((?:\\.|[^\"\\])*)\"|'([^']*)'|([^\s,}]+))")
_YAML_ENTRY = re.compile(r"[\"']?[\w.-]+[\"']?:(?: +[|>][+-]?\d?$| +|$)")


def secret_blocks(text: str) -> Iterator[Range]:
    if "KEY" in text or "OpenVPN" in text:
        for start, end in _pem_blocks(text):
            yield from _pieces(text, start, end)
    if "Private-Lines" in text:
        for found in _PUTTY.finditer(text):
            yield from _pieces(text, *found.span())
    if "kty" in text or "RSAKeyValue" in text:
        yield from (found.span(found.lastindex or 0) for found in _KEY_MEMBER.finditer(text))
    yield from _encoded_keys(text)
    if "Secret" in text and _SECRET_KIND.search(text):
        yield from _kubernetes_secrets(text)


def indented_lines(text: str, position: int, indent: int) -> Iterator[Range]:
    """The lines after the one at `position` that are indented by more than `indent`, without their indent."""
    while (start := text.find("\n", position) + 1) > 0:
        end = text.find("\n", start)
        position = end = len(text) if end < 0 else end
        line = text[start:end]
        content = line.lstrip(" \t>" if line.startswith(">") else " \t")
        if not content.strip() or content.startswith(("{{", "# ")):
            continue
        # YAML lets a list stand at the indent of its key.
        if len(line) - len(content) < indent + (not content.startswith("- ")):
            return
        yield end - len(content), start + len(line.rstrip())


def _pem_blocks(text: str) -> Iterator[Range]:
    """Code that only names the boundaries of a key has no key between them, and stays."""
    boundaries = list(_BOUNDARY.finditer(text))
    done = 0
    for boundary, following in zip(boundaries, [*boundaries[1:], None], strict=False):
        start = boundary.start()
        if start < done:
            continue
        if boundary["side"] == "END":
            start, end = _start_of_body(text, start, done), boundary.end()
        elif following and following["side"] == "END" and following.start() - start < _LONGEST_BLOCK:
            end = following.end()
        else:
            end = _end_of_body(text, boundary.end(), following.start() if following else len(text))
        body = text[start:end]
        if REDACTED in body or any(map(looks_random, _ENCODED.findall(re.sub(r"\n\s*", "", body)))):
            while start > done and text[start - 1] == "-":
                start -= 1
            yield start, end
            done = end


def _end_of_body(text: str, position: int, limit: int) -> int:
    """Where a key ends that was cut short of its closing line."""
    end = position
    for line in _LINE.finditer(text, position, min(limit, position + _LONGEST_BLOCK)):
        if REDACTED in line[1] or any(map(looks_random, _ENCODED.findall(line[1]))):
            end = line.end(1)
        elif not _KEY_HEADER.fullmatch(line[1]):
            return line.end(1) if end > position and _LAST_LINE.fullmatch(line[1]) else end
    return end


def _start_of_body(text: str, position: int, limit: int) -> int:
    """Where a key starts that lacks its opening line."""
    start = position
    lines = list(_LINE.finditer(text, max(limit, position - _LONGEST_BLOCK), position))
    for distance, line in enumerate(reversed(lines)):
        if any(map(looks_random, _ENCODED.findall(line[1]))):
            start = line.start()
        elif distance > 3:
            break
    return start


def _pieces(text: str, start: int, end: int) -> Iterator[Range]:
    """A block's lines without the quotes, calls and comment marks around them, so that code still parses."""
    for piece in _PIECE.finditer(text, start, end):
        beside_quote = text[piece.start() - 1 : piece.start()] + text[piece.end() : piece.end() + 1]
        is_call = bool(beside_quote.strip("\n")) and re.fullmatch(
            r"[\s\w.+=,;]{0,30}[()][\s\w.(),;]{0,30}", piece[0]
        )
        if re.search(r"[A-Za-z0-9]", piece[0]) and not is_call:
            mark = _COMMENT_MARK.match(piece[0])
            yield piece.start() + (mark.end() if mark else 0), piece.start() + len(piece[0].rstrip(" \\"))


def _encoded_keys(text: str) -> Iterator[Range]:
    """Private keys without their boundaries, and keys or credential files that were encoded once more."""
    position = 0
    while found := _ENCODED_START.search(text, position):
        lines = [found.span()]
        while (line := _WRAPPED_LINE.match(text, lines[-1][1])) and lines[-1][1] - lines[-1][0] >= 40:
            lines.append(line.span(1))
        encoded = "".join(text[start:end] for start, end in lines).partition("=")[0]
        decoded = base64.b64decode(encoded[: len(encoded) // 4 * 4])
        if _DER_PRIVATE_KEY.match(decoded) or _DECODED_SECRET.search(decoded):
            yield from lines
        position = lines[-1][1]


def _kubernetes_secrets(text: str) -> Iterator[Range]:
    for document in re.finditer(r"(?s).+?(?:\n *(?:---(?!-)|```)|\Z)", text):
        if not _SECRET_KIND.search(document[0]):
            continue
        values = [
            value.span(value.lastindex or 0)
            for data in _FLOW_DATA.finditer(text, *document.span())
            for value in _FLOW_VALUE.finditer(text, *data.span(1))
        ]
        for data in _YAML_DATA.finditer(text, *document.span()):
            for start, end in indented_lines(text, data.end(), len(data[1])):
                entry = _YAML_ENTRY.match(text, start, end)
                if not text.startswith("#", start):
                    values.append((entry.end() if entry else start, end))
        yield from ((start, end) for start, end in values if not is_placeholder(text[start:end].strip("\"'")))
