"""Text that a grammar would misread, rewritten in place so that every offset stays as it is."""

import re

# A pattern's first group is overwritten with the filler, and then with spaces.
Rewrite = tuple[re.Pattern[bytes], bytes]


def _rewrite(pattern: bytes, filler: bytes = b"") -> Rewrite:
    return re.compile(pattern, re.MULTILINE), filler


_C_MACROS = (
    _rewrite(rb"\b(?:class|struct)[ \t]+([A-Z][A-Z0-9_]+)[ \t]+(?!final\b)\w+\s*(?:final\s*)?[:{]"),
    _rewrite(
        rb"^[ \t]*(?:extern |static )?([A-Z][A-Z0-9_]*_(?:API|EXPORT|EXTERN|PUBLIC|INLINE|NODISCARD))[ \t]+\w"
    ),
)
_C_REPAIRS = (
    _rewrite(rb'^(#[ \t]*if[^\n]*__cplusplus[^\n]*\n\s*(?:extern "C" ?\{|\})[^\n]*\n\s*#[ \t]*endif)'),
    # Attributes after a declaration, such as `GUARDED_BY(mutex)`.
    _rewrite(
        rb"(?:[)\]]|\bconst|[\w*>][ *&]{1,3}[a-z]\w{0,60})\s{1,40}((?:[A-Z]+_[A-Z_]+|__attribute__)"
        rb"(?:\((?:[^()\n]|\([^()\n]{0,80}\)){0,80}\))?)\s*[;{=:,)]"
    ),
    _rewrite(rb"\bva_arg\(\w+(,[\w *]+)\)"),
    _rewrite(rb"\bnew \w+(\*+)\["),
    _rewrite(rb'" (PRI[diuxX]\w+)'),
)
ALWAYS: dict[str, tuple[Rewrite, ...]] = {
    # The arguments of these macros are expressions, which the grammar would leave as loose tokens.
    "rust": (
        _rewrite(rb"\b(vec!)\["),
        _rewrite(
            rb"\b(?:(?:debug_)?assert(?:_eq|_ne)?|format(?:_args)?|e?print(?:ln)?|write(?:ln)?|panic|unreachable|dbg"
            rb"|bail|ensure|anyhow|trace|debug|info|warn|error)(!)\("
            rb"(?![^;]{0,300}?(?:(?<=[ (])[?%][\w(]|\$|\w: ))"
        ),
    ),
    "c": _C_MACROS,
    "cpp": _C_MACROS,
}
# Tried on a file that does not parse, and kept if it then parses better.
_TYPESCRIPT_REPAIRS = (
    _rewrite(rb"^export (type) \*"),
    _rewrite(
        rb"[\w\]>)}][ \t]*\n(?:[ \t]*+(?://.*|/?\*.*)?\n){0,60}+[ \t]*([ \t])<(?:$|\w+(?: extends| =|,|>\())",
        b";",
    ),
    _rewrite(rb"[<,]\s*((?:in )?out |in )[A-Z]"),
)
REPAIRS: dict[str, tuple[Rewrite, ...]] = {
    "typescript": _TYPESCRIPT_REPAIRS,
    "tsx": _TYPESCRIPT_REPAIRS,
    "kotlin": (_rewrite(rb"\{ (?:\w+ ){0,5}(?:fun|va[lr]) [^{}\n]{0,300}[^{};\n]( )\}", b";"),),
    "c": _C_REPAIRS,
    "cpp": _C_REPAIRS,
    "swift": (
        # The grammar knows `#if` only between statements, and not between members or cases.
        _rewrite(rb"^[ \t]*(#(?:if|elseif|else|endif)\b(?:(?!//).)*)"),
        _rewrite(rb"(?:[(,:=]|\breturn|\?\?) ?(\(\))(?! ?(?:->|async|throws|in\b))", b"V"),
        _rewrite(rb"(?:[:=(,]|->) ?(sending|consume|consuming|borrowing) [\w@(\[]"),
        _rewrite(rb"\b(nonisolated\(unsafe\))"),
        _rewrite(rb"\bthrows(\([\w. ]+\))"),
    ),
}
PREPROCESSED = ("c", "cpp", "csharp")
_CONDITION = re.compile(rb"[ \t]*#[ \t]*(if|el|endif)")


def first_branches(source: bytes) -> bytes:
    """With only the first branch of each `#if`, for where the branches split a statement between them."""
    lines, dropping = source.split(b"\n"), [False]
    for number, line in enumerate(lines):
        directive = found[1] if (found := _CONDITION.match(line)) else b""
        if directive == b"if":
            dropping.append(dropping[-1])
        elif directive == b"el" and len(dropping) > 1:
            dropping[-1] = True
        elif directive and len(dropping) > 1:
            dropping.pop()
        if directive or dropping[-1]:
            lines[number] = b" " * len(line)
    return b"\n".join(lines)


def rewritten(source: bytes, rewrites: tuple[Rewrite, ...]) -> bytes:
    text = bytearray(source)
    for pattern, filler in rewrites:
        for found in pattern.finditer(bytes(text)):
            blank = re.sub(rb"[^\n]", b" ", found[1])
            text[found.start(1) : found.end(1)] = filler + blank[len(filler) :]
    return bytes(text)
