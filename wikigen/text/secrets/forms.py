"""The ways in which languages and configuration formats give a name its value."""

import re
from collections.abc import Iterator

from wikigen.text.secrets import Range
from wikigen.text.secrets.files import Syntax
from wikigen.text.secrets.names import Secrecy, words_of

# A string literal, with the quotes escaped too, as in JSON within a string. One group holds its content.
LITERAL = re.compile(
    r"""(?:[bBrRuUfLN@$]{1,2}\#?|u8)?(?:
        \"\"\"([\s\S]{0,5000}?)\"\"\" | '''([\s\S]{0,5000}?)'''
        | "((?:\\.|[^"\\\n]){0,5000})" | '((?:\\.|''|[^'\\\n]){0,5000})' | `([^`\n]{0,5000})`
        | \\"(.{0,500}?)\\" | &quot;(.{0,500}?)&quot;
        | <<[-~<]?["']?(?P<tag>[A-Z]+)["']?\n([\s\S]{0,5000}?)(?=\n\s*(?P=tag)\b)
    )""",
    re.VERBOSE,
)
SIGN = re.compile(
    r"""(?:\\?["']|\*\*|`)?(?:
        [ \t]*(?P<mark>[:?]?=(?![=>~])|:(?![:/]))(?:\*\*(?=[ ]))?[ \t]*(?:(?:&\w+|!!\w+)[ ]+)?
        | (?:[ ](?:for|of)(?:[ ][\w-]+){1,3})?[ ](?P<verb>is|are|was|to|becomes|\|)(?:[ ](?:now|still))?:?[ ]+
        | [ \t]+
    )""",
    re.VERBOSE,
)
COMMENT = re.compile(r"^\s*(?:[#;*]|--\s|<!--|/\*)(?!define|\w+ *=)|\s#\s|(?:^|\s)//")
LINE_START = re.compile(
    r"[\s>#;/*`+-]*(?:(?:export|ENV|ARG|setx?|setenv|readonly|local) +|Environment=)?[\"']?"
)
LINE_END = re.compile(r"[ \t]*(?:#.*)?(?:[\n`]|\\n|\Z)")
LAST_WORD = re.compile(r"\S+[ \t]*(?:\n|\Z)")
BLOCK_OPENING = re.compile(r"(?P<style>[|>][+-]?\d?)?[ \t]*(?:#.*)?\n")
NESTED_ENTRY = re.compile(
    r"(?:- +)?(?:[\"']?(?P<key>[\w.-]+)[\"']?: +)?"
    r"[\"']?(?P<value>[^\s\"'#](?:(?!: ).)*?)(?<!:)[\"']?(?: +#.*)?$"
)

_CLOSING = r"""(?:\\?["']|&quot;|`|\*\*)?\]?"""
_TYPE = r"\[\d*\]|\??: *[\w&'.|<>\[\]? ]{1,40}?| (?:\[\]byte|string|As String)| *\{ *get;[^{}]*\}"
_ASSIGNMENT = re.compile(
    rf"{_CLOSING}(?:(?:{_TYPE})?[ \t]*(?:[:?]|\|\||\?\?)?=(?![=>])"
    r"|[ \t]*(?:=>|:|<-|->|[!=]==?|\.(?:equals|Equals)\(|(?=\{\")))"
    r"(?:\*\*)?(?:[ \t]*\\?\n)?[ \t]*(?:&\w+ +)?"
)
_WRAPPER = re.compile(r"(?:\(\s*|(?:new )?(?P<callee>(?:\[\])?[\w.:]{1,60})!?\(\s*)")
_CONVERSIONS = re.compile(
    r"(?i)(?:byte|bytes|str|string|secret|some|from|of|new|encode|decode|decodestring|atob|hash|fromhex)$"
)
_LIST_OPENING = re.compile(r"(?:\[\]string)?[\[{]\s*(?=[\"'])")
_MAPPING = re.compile(r"\{([^{}]{1,2000})\}")
_SECTION = re.compile(r"\]\n((?:(?!\[).*\n?){1,100})")
_MEMBER = re.compile(r"([\w.-]{1,80})[\"']? ?(?:=>|[:=]) *")
_COMPARED = re.compile(r"([\"'])([^\"'\s]{1,200})\1(?:\.[eE]quals\(| ===? )\Z")
_MULTIPLE_ASSIGNMENT = re.compile(r"(?:, \w+)* :?= (?=[\"'])")
_BETWEEN_STRINGS = re.compile(r"[ \t]*[+.,)\]};%].*(?:\s|[+.,(\[]$)|[ \t]+\w+=$|,$")
_LIST_SEPARATOR = re.compile(r"\s*,\s*")
_CONCATENATION = re.compile(r"[ \t]*(?:[+.][ \t]*\n?|\\?\n[ \t]*[+.]?)?[ \t]*")
_FALLBACK = re.compile(
    r"""(?:
        \|\| | \?\? | \?: | [ ][?:][ ] | \bor\b | \belse\b | \)[ ]\{(?=[ ]*["'])
        | \b(?:env)?[dD]efault(?:_?[vV]alue)?\s*[=:(]
        | \.(?:unwrap_or|orElse|getOrElse)\( | \.unwrap_or_else\(\|_?\|
        | (?i:env|get|fetch|property|config)\w*\(\s*["'][\w.-]+["'],
    )\s*""",
    re.VERBOSE,
)
_STATEMENT = re.compile(
    r"(?:[^\n;]|(?<=[(,|?])\n(?![ \t]*[\"']?[\w-]+[\"']?:)|\n(?=\s*(?:\|\||\?\?|\.))){0,240}"
)
_NEXT_ITEM = re.compile(r"(?:,|&&|\band\b)\s*[\"']?(?!default)[\w$.-]+[\"']?\s*(?:[:=]|\|\||\?\?)")
_NEXT_ARGUMENT = re.compile(r"\\?[\"']\s*(?:,| to )\s*")
_CALLEE = re.compile(r"(\w*)[( ]\s*\\?[\"'][-#]*\Z")
_PAIR_CALLEE = re.compile(
    r"(?i)define|(?:set|put|add|with)\w*|\w*env\w*|get\w*|fetch|header|config|String(?:Var)?"
)
_SETTER_VERBS = {"set", "with", "use", "make", "hash", "check", "verify", "encode", "encrypt"}
_SPACED = re.compile(r"(?i)[ \t]+(?:FOR \S+ = |(?:is|was|to) (?:now )?)?")
_KEYWORD_PREFIX = re.compile(r"\s*(?:#\s*define +|ENV +|(?:const|set|setenv) +\$?)?|.*(?:--|\s-)")

_PAIR_NAME = re.compile(
    r"(?i)(?:\b\w*(?:name|key)\\?[\"']?\s*[:=]\s*\\?[\"']?|<(?:[\w-]*name|key)>\s*|\bvariable\s+\")\Z"
)
_VALUE_KEY = re.compile(
    r"(?i)(?<![\w-])(?:\w*value|default|content)\\?[\"']?[ \t]*[:=][ \t]*"
    r"|<(?:[\w-]*value|string)>\s*(?:<!\[CDATA\[)?"
)
_PAIR_END = re.compile(
    r"(?i)[{}]|/>|<(?![\w-]*value>|string>|/)|</(?!(?:[\w-]*name|key)>)|\n\s*-\s|\n\s*\n|\b(?:name|key|valueFrom)[\"']?\s*[:=]"
)
_PAIR_START = re.compile(r"(?s).*(?:[{<]|(?:^|\n)\s*-\s)")
_ELEMENT_TEXT = re.compile(
    r"\s*+(?:<value>\s*+)?(?:<!\[CDATA\[(.{0,2000}?)\]\]>\s*|([^<>]{0,2000}+))</", re.DOTALL
)
_TAG_END = re.compile(r"[\"']?(?:\s[^<>]{0,200})?(?<!/)>")
_VARIABLE_FALLBACK = re.compile(r"(?::?[-=]|:(?![?+]))((?:[^{}\n]|\{[^{}\n]*\}){1,300})\}")
_WORD = re.compile(r"(?:(?![;&][\w ]{1,30}=|\\n|</)[^\s\"'`]){0,2000}")

# Calls that take a password by position: what precedes it.
_ANY_ARGUMENT = r"\s*(?:\"[^\"\n]*\"|'[^'\n]*'|\{[^{}\n]*\}|[\w$.]+)\s*,"
_HASHING = (
    r"(?:ncoder\.encode|hashpw|bcrypt(?:\.hash(?:Sync)?)?|password_hash|Hash::make)\(|ConvertTo-SecureString"
)
_POSITIONAL = re.compile(
    rf"""(?:
        (?:auth[ ]?=[ ]?|(?:Basic|Digest|basic_?)Auth(?:entication)?|basic_auth|UserPassword
            |(?:Network|Password|AWS)Credentials?
            |PasswordAuthentication|login(?=\(["'])
            |createHmac|jwt\.(?:sign|verify|encode|decode))\({_ANY_ARGUMENT}
        | (?:getConnection|mysqli?_connect|new[ ](?:mysqli|PDO)|PlainAuth
            |new[ ]Sequelize)\((?:{_ANY_ARGUMENT}){{2}}
        | (?:{_HASHING})
    )\s*""",
    re.VERBOSE,
)
# A plain search is quicker, so it goes first.
_POSITIONAL_CALL = re.compile(
    r"auth ?= ?\(|[aA]uth(?:entication)?\(|Credentials?\(|UserPassword\(|login\(|createHmac\(|jwt\.\w+\("
    r"|getConnection\(|_connect\(|new (?:mysqli|PDO|Sequelize)\(|" + _HASHING
)


def length(pattern: re.Pattern[str], text: str, position: int = 0) -> int:
    found = pattern.match(text, position)
    return found.end() - position if found else 0


def is_in_string(prefix: str) -> bool:
    """Whether a string is open at the end of this start of a line."""
    open_quote = re.sub(r"\"(?:\\.|[^\"\\])*\"|'(?:\\.|[^'\\])*'|`[^`]*`", "", prefix)
    return bool(re.search(r"[\"'`]", open_quote))


def literals_after(text: str, start: int, end: int, prefix: str) -> Iterator[tuple[list[Range], Secrecy]]:
    """The strings that the name may be given, each in its parts, and the most that its form can prove."""
    name = text[start:end]
    is_quoted = prefix.rstrip("-#").endswith(("'", '"'))
    is_branch_or_route = re.search(r"(?:\?|\bcase) *[\"']\Z|/:\Z", prefix)
    is_one_of_several = re.fullmatch(r"\s*(?:\w+, )+", prefix) and text.startswith(" ", end)
    if (assignment := _ASSIGNMENT.match(text, end)) and not (is_branch_or_route or is_one_of_several):
        yield from _assigned(text, assignment.end(), name)
    elif is_quoted and (comma := _NEXT_ARGUMENT.match(text, end)):
        callee = _CALLEE.search(text, max(start - 80, 0), start)
        is_pair = bool(callee and _PAIR_CALLEE.fullmatch(callee[1])) and not prefix.endswith("-")
        is_pair = is_pair and not name.endswith(("tokens", "keys", "secrets", "credentials"))
        if parts := _literal(text, comma.end()):
            yield parts, Secrecy.CERTAIN if is_pair else Secrecy.LIKELY
    elif re.search(r"\bset :\Z", prefix) and text.startswith(", ", end):
        yield from _assigned(text, end + 2, name)
    elif text.startswith("(", end):
        words = words_of(name.rpartition(".")[2])
        is_setter = bool(words) and (
            words[0] in _SETTER_VERBS or ("." in name + prefix[-1:] and len(words) < 3)
        )
        if parts := _literal(text, end + 1 + length(_CONCATENATION, text, end + 1)):
            yield parts, Secrecy.CERTAIN if is_setter and words[0] != "get" else Secrecy.LIKELY
    elif (space := _SPACED.match(text, end)) and (parts := _literal(text, space.end())):
        quote = text[parts[0][0] - 1]
        is_statement = name.isupper() or _KEYWORD_PREFIX.fullmatch(prefix) or prefix.lower().endswith("with ")
        yield parts, Secrecy.CERTAIN if is_statement and quote != "`" else Secrecy.LIKELY
    elif name.endswith("s") and prefix == "[" and (section := _SECTION.match(text, end)):
        yield from _members(text, *section.span(1), name)
    if compared := _COMPARED.search(prefix):
        offset = start - len(prefix)
        yield [(offset + compared.start(2), offset + compared.end(2))], Secrecy.LIKELY
    if (others := _MULTIPLE_ASSIGNMENT.match(text, end)) and ("," in others[0] or prefix.endswith(", ")):
        values = LITERAL.finditer(text, others.end(), others.end() + length(_STATEMENT, text, others.end()))
        if "(" not in prefix:
            yield from (([_content(value)], Secrecy.LIKELY) for value in values if len(value[0]) > 7)
    yield from _fallbacks(text, end)


def _assigned(text: str, position: int, name: str) -> Iterator[tuple[list[Range], Secrecy]]:
    if mapping := _MAPPING.match(text, position):
        yield from _members(text, *mapping.span(1), name)
    if opening := _LIST_OPENING.match(text, position):
        position = opening.end()
        while (item := LITERAL.match(text, position)) and not text.startswith(":", item.end()):
            yield [_content(item)], Secrecy.CERTAIN if name.lower().endswith("s") else Secrecy.LIKELY
            position = item.end() + length(_LIST_SEPARATOR, text, item.end())
        return
    secrecy = Secrecy.CERTAIN
    for _ in range(3):
        if parts := _literal(text, position):
            yield parts, secrecy
        wrapper = _WRAPPER.match(text, position)
        if parts or not wrapper:
            return
        # Most calls look a secret up by its name. Only a conversion is sure to be given the secret itself.
        if (wrapper["callee"] and not _CONVERSIONS.search(wrapper["callee"])) or "get" in wrapper[0].lower():
            secrecy = Secrecy.POSSIBLE
        position = wrapper.end()


def _members(text: str, start: int, end: int, name: str) -> Iterator[tuple[list[Range], Secrecy]]:
    """The values of a mapping that stands under a secret's name. Most are settings that only go with it."""
    for key in _MEMBER.finditer(text, start, end):
        is_value = key[1].lower() in ("value", "default") or name.lower().endswith("passwords")
        if parts := _literal(text, key.end())[:1]:
            yield parts, Secrecy.CERTAIN if is_value else Secrecy.POSSIBLE


def _fallbacks(text: str, position: int) -> Iterator[tuple[list[Range], Secrecy]]:
    if not re.match(r"[\"'\])\s]{0,4}[=:,.|?o{]|\w*[\"`]", text[position : position + 6]):
        return
    end = position + length(_STATEMENT, text, position)
    if item := _NEXT_ITEM.search(text, position, end):
        end = item.start()
    for fallback in _FALLBACK.finditer(text, position, end):
        is_condition = re.search(r"[!=]=|\)\)+ *\Z| [?:] ", text[position : fallback.start() + 3])
        if parts := _literal(text, fallback.end()):
            yield parts, Secrecy.LIKELY if is_condition else Secrecy.CERTAIN


def _literal(text: str, position: int) -> list[Range]:
    """The content of the string at this position, and of those that are joined to it."""
    parts: list[Range] = []
    while found := LITERAL.match(text, position):
        # In `"password=" + x + "&"` the quote after the sign ends a string, and does not begin one.
        if _BETWEEN_STRINGS.match(text[slice(*_content(found))]):
            break
        if parts and re.match(r"\s*(?::|=)", text[found.end() : found.end() + 3]):
            break  # It is the key of the next entry.
        parts.append(_content(found))
        position = found.end() + length(_CONCATENATION, text, found.end())
        if text.startswith(('"""', "`"), position):
            break
    return parts


def _content(literal: re.Match[str]) -> Range:
    return literal.span(literal.lastindex or 0)


def variable_fallback(text: str, end: int, prefix: str) -> Range | None:
    """The default in `${NAME:-default}` or `${name:default}`."""
    found = _VARIABLE_FALLBACK.match(text, end) if prefix.endswith("${") else None
    return found.span(1) if found else None


def word_at(text: str, position: int, prefix: str) -> Range:
    """A value without quotes, less the punctuation that follows it."""
    word = text[position : position + length(_WORD, text, position)]
    if prefix.endswith(("?", "&")):  # It is part of an address.
        word = re.split("[&#]", word)[0]
    return position, position + len(word.rstrip(",;.:)]}\\") if "{" not in word else word.rstrip(",;"))


def rest_of_line(text: str, position: int, prefix: str, syntax: Syntax) -> Range:
    """A value without quotes in a configuration file or a script."""
    line = text[position : position + 5000].partition("\n")[0]
    if prefix.endswith(("'", '"')) and text[position - 1] == "=":
        line = line.partition(prefix[-1])[0]
    elif syntax == "shell" and not line.startswith(("$", "`")) and text[position - 1] == "=":
        line = re.split(r"(?<!\\)\s", line)[0]
    line = re.sub(r"^#\s.*|\s+#.*|^[|>][+-]?\d?\s*$|^\{(?:\s|\w+:|\}|$).*|^\[(?:[\s\"'\]]|$).*", "", line)
    return position, position + len(line.rstrip())


def continuation_lines(text: str, position: int) -> Iterator[Range]:
    while text[position - 1] == "\\" and (line := re.compile(r"\n[ \t]*(.+)").match(text, position)):
        yield line.span(1)
        position = line.end()


def paired_values(text: str, start: int, end: int, prefix: str, syntax: Syntax) -> Iterator[Range]:
    """The text of an element of this name, or the value in a record that gives the name as a value too."""
    is_pair = _PAIR_NAME.search(prefix[-60:])
    if is_pair or re.search(r"<(?:\w+:)?\Z", prefix):
        tag_end = _TAG_END.match(text, end)
        is_field = re.search(r"<(?:a|label|button|span|div|option|[A-Z]\w+)\b[^<>]*\Z", prefix)
        content = tag_end and _ELEMENT_TEXT.match(text, tag_end.end())
        if content and not (is_field and syntax != "data") and not prefix.endswith(">"):
            yield _content(content)
    if not is_pair:
        return
    opening = length(re.compile(r"\"\s*\{"), text, end)
    if opening:  # A Terraform variable may have blocks of its own before its default.
        stop = re.compile(r"\n\}|\bvariable\s").search(text, end, end + 2000)
    else:
        stop = _PAIR_END.search(text, end, end + 400)
    key = _VALUE_KEY.search(text, end, stop.start() if stop else end + 400)
    if not key and not opening:
        earliest = max(start - 400, 0)
        record = _PAIR_START.match(text, earliest, start)
        key = _VALUE_KEY.search(text, record.end(), start) if record else None
    if key:
        yield from _value_at(text, key.end(), is_element=key[0].startswith("<"))


def _value_at(text: str, position: int, is_element: bool) -> Iterator[Range]:
    if is_element:
        yield position, position + length(re.compile(r"(?:(?!\]\]>|\s*</).){0,2000}"), text, position)
    elif parts := _literal(text, position):
        yield parts[0]
    elif block := re.compile(r"[|>][+-]?\n( +)\S.*(?:\n\1.*)*").match(text, position):
        yield block.end(1), block.end()
    else:
        position += length(re.compile(r"\n +(?=\S+ *(?:\n|\Z))(?!\S+:)"), text, position)
        start, end = rest_of_line(text, position, "", "settings")
        yield start, start + len(text[start:end].rstrip(", }"))


def positional_passwords(text: str) -> Iterator[Range]:
    for call in _POSITIONAL_CALL.finditer(text):
        found = _POSITIONAL.search(text, max(call.start() - 20, 0), call.end() + 400)
        if found and found.start() <= call.start():
            yield from _literal(text, found.end())[:1]
