"""What a value looks like: a placeholder, a reference, words, or something that nobody could guess."""

import re

from wikigen.text.secrets import REDACTED
from wikigen.text.secrets.names import is_secret_word, words_of

_INTERPOLATION = re.compile(r"\$\{\{.*?\}\}|\{\{.*?\}\}|[$#%]\{[^{}]*\}|<%.*?%>|\{%.*?%\}|<\?.*?\?>")
# These turn up in random passwords too, so they count only where the rest of the value is words.
_SHORT_INTERPOLATION = re.compile(
    r"\{\$?[\w.\[\]'\"()!:>-]*\}|%\(\w+\)s|(?<![^\s=:/_.-])(?:%[sdvq]|\$[A-Z][A-Z_]+\d?)\b"
)
_REFERENCE = re.compile(
    r"""
    \$+(\d|[@*]|[a-z]+(_[a-z\d]+)*|(pass|token|secret|key)\w*|[a-z]+([A-Z][a-z]+)+|env:\w+)
    | \$+\(.*\)? | \$+\{.* | \{\{.* | `.*`
    | %[\w()]+%? | @[\w.]+@ | @\w+/\w+ | __\w+__ | <[^<>]*>? | &lt;.* | \[[\w .-]*\]
    | \(\(.*\)\) | [:@][a-z_]*(password|token|secret|key)
    | (node|npx|npm|pnpm|yarn|tsx|python3?|openssl)[ ].*
    | !(Ref|Sub|GetAtt|ImportValue|If|Join|secret|vault|env\w*|ENV|include)\b.* | \*[a-z][a-z_-]* | ENC[\[(].*
    | (env|file|vault|op|ssm|secretsmanager|arn|keyring|ref\+\w+):.+ | os\.environ/\w+
    | (required|nullable|sometimes|string)\|.+
    | (var|local|data|module|secrets|vars|env|process\.env|self|this|settings|config)\.[\w.\[\]-]+
    | (~|\.{1,2}|/(run|etc|var|opt|home|usr|tmp|mnt|srv|path|app|secrets?|api|auth))/[\w./*-]*
    | [\w./-]+\.(pem|key|json|ya?ml|txt|p12|jks|html|py|js|ts|sh) | https?://[^\s@]* | /[a-z_/-]*
    | [~^<>=]*\d+(\.[\dx*]+){1,2}(-[a-z]+[.\d]*)? | [~^]\d+ | (workspace|catalog|npm):.*
    """,
    re.VERBOSE,
)
_KEYWORDS = set(
    "true false yes no on off null nil none undefined empty unset required optional auto default "
    "inherit read write include omit same-origin string str text bytes int bool boolean number "
    "any object hidden enabled disabled passed hashed encrypted plain function n/a tbd".split()
)
_PLACEHOLDER_WORDS = set(
    "your my some example sample dummy fake mock placeholder changeme changeit changethis change "
    "replace replaceme insert enter todo fixme here redacted filtered foo bar baz test testing "
    "invalid valid wrong bad".split()
)
_FILLER_WORDS = set(
    "a an the this me with it in to goes please own new old api access refresh client app db user "
    "admin private random long string value not real".split()
)
_SENTENCE_WORDS = set("the a an is are was be must not no to of for your you and or in with please".split())
_TECHNICAL = re.compile(
    r"(?i)(base|sha|md|utf|oauth|argon|pbkdf|aes|rsa|hs|rs|es|ed|x|u?int|[uif]|v|http|ipv|s|pkcs|latin)"
    r"\d{1,5}(id|i|d)?"
)
_WORDS = re.compile(
    r"[A-Z]{1,19}\d?|[A-Z]{0,5}[a-z]{1,19}(?:[A-Z]{1,5}[a-z]{2,19})*[A-Z]{0,4}|\d{1,4}[smhd]?"
)
_RUN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_TYPE_NAME = re.compile(r"(?:[A-Z][a-z]+\d{0,3})*(?:String|Str|Bytes|Type|Field|Input|Optional)\b.*")
_IDENTIFIER = re.compile(r"[$&*]?[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)*(?P<call>[(\[<].*)?")
# In random text a run of one class of characters is about two long, and in names about five.
_LONGEST_MEAN_RUN = 3.0
_LONGEST_WORD = 19


def is_placeholder(value: str) -> bool:
    """Whether the value stands in for a secret, or says where to find one."""
    value = value.strip()
    if "????" in value:  # Letters that are not ASCII reach these rules as question marks.
        return False
    if len(value) < 3 or value.lower() in _KEYWORDS or value.startswith(REDACTED):
        return True
    if _REFERENCE.fullmatch(value) and not (value[0] in "%<[`" and looks_random(value[1:])):
        return True
    rest = _INTERPOLATION.sub(" ", value)
    if rest != value:
        return not any(map(looks_random, rest.split()))
    rest = _SHORT_INTERPOLATION.sub(" ", value)
    if rest != value and is_words(rest.replace("=", " ")):
        return True
    if re.fullmatch(r"[\W_]*|([A-Za-z_-]{0,12}[_-])?([xX*•0._-]{4,}|\w{0,8}(\.\.\.|…))|[xX]+", value):
        return True
    if re.match(r"(?i)(your|replace|insert|enter|changeme)[ _-]", value):
        return not looks_random(value)
    if not re.fullmatch(r"[A-Za-z _.!-]+(123\d{0,3})?", value):
        return False
    words = words_of(value)
    is_known = all(word in _PLACEHOLDER_WORDS | _FILLER_WORDS or is_secret_word(word) for word in words)
    return is_known and (value.isupper() or not _PLACEHOLDER_WORDS.isdisjoint(words))


def looks_random(value: str) -> bool:
    runs = _RUN.findall(value)
    length = sum(map(len, runs))
    if length < 12 or " " in value or is_words(value):
        return False
    return length / len(runs) <= _LONGEST_MEAN_RUN or max(map(len, runs)) > _LONGEST_WORD


def is_words(value: str) -> bool:
    """Whether it is made of words, numbers and technical terms, as `base64-encoded` and `auth.login` are."""
    pieces = re.split(r"[\s_.,:;/|()\[\]-]+", value)
    return all(not piece or _WORDS.fullmatch(piece) or _TECHNICAL.fullmatch(piece) for piece in pieces)


def looks_like_credential(value: str) -> bool:
    """Whether it mixes letters with digits or signs, as `hunter2` does, or looks random."""
    if len(value) < 6 or " " in value or is_words(value) or re.search(r"\\[wdsb]|\.\*", value):
        return False
    return looks_random(value) or bool(re.search("[A-Za-z]", value) and re.search(r"[\d!@#$%^&*]", value))


def is_sentence(value: str) -> bool:
    """Whether it reads as a label or a message, and not as a passphrase."""
    if " " not in value.strip():
        return value.endswith(":") or not re.search(r"[A-Za-z\d]", value)
    words = words_of(value)
    if any(map(looks_random, value.split())):
        return False
    is_label = value.rstrip().endswith((".", ":", "?")) or re.match(r"[A-Z][a-z]+ [a-z]", value)
    return bool(is_label) or any(word in _SENTENCE_WORDS or is_secret_word(word) for word in words)


def is_expression(value: str) -> bool:
    """Whether a value without quotes is a type, a call, or a variable that is named for a secret."""
    found = _IDENTIFIER.fullmatch(value)
    if not found:
        return False
    if _TYPE_NAME.fullmatch(value):
        return True
    name = value[: found.start("call")] if found["call"] else value
    if looks_random(name):
        return False
    is_variable = not name[0].isupper() or name.isupper() or name.isalpha()
    is_named_for_secret = is_variable and any(map(is_secret_word, words_of(name)))
    return bool(found["call"] or re.search(r"\.|::|->", name)) or is_named_for_secret
