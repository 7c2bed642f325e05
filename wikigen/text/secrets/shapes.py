"""Secrets that their form gives away: vendors' keys, hashes, and passwords in addresses and commands.

The rules for vendors' keys are detect-secrets'. Running them all on all text would cost more than the rest
of a build, so they see only the surroundings of something that could be a key.
"""

import re
from collections.abc import Iterator
from functools import cache

from wikigen.text.secrets import Range
from wikigen.text.secrets.values import is_placeholder, looks_like_credential

_LONG_RUN = re.compile(r"[A-Za-z0-9+/_-]{20,}")
_MARGIN = 100  # of context around a run, for rules that look at the name before it
_LONGEST_KEY = 4000
# Blocks and addresses with passwords have rules of their own; public addresses are not secret.
_UNUSED_PLUGINS = {"PrivateKeyDetector", "IPPublicDetector", "BasicAuthDetector", "ArtifactoryDetector"}
# Formats that detect-secrets 1.5 does not know, or matches only in part.
_NEWER_KEYS = re.compile(
    r"(?<![A-Za-z0-9])(?:github_pat_\w{22,}|gh[pousr]_[A-Za-z0-9]{30,}|AIza[\w-]{35}|ya29\.[\w-]{30,}"
    r"|GOCSPX-[\w-]{20,}|sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|sk-[A-Za-z0-9]{32,}"
    r"|[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9+/]{24,}|(?:hf|npm|gsk|pul)_[A-Za-z0-9]{30,}"
    r"|xox[a-z]-[\w-]{16,}|xapp-\d-[\w-]{16,}|shp(?:at|ca|pa|ss)_[a-f0-9]{32}|do[por]_v1_[a-f0-9]{64}"
    r"|dckr_pat_[\w-]{20,}|hv[sb]\.[\w-]{24,}|AKCp[A-Za-z0-9]{60,}|AGE-SECRET-KEY-1[A-Z0-9]{50,}"
    r"|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)"
    r"|(?:[Bb]earer|Authorization: (?:Basic|[Tt]oken)) (?=[\w.+/-]{0,200}\d)([\w.+/:-]{20,}=*)"
    r"|(?<![A-Za-z0-9])(?:gl(?:rt|dt|ptt|oas|cbt|sa)[-_][\w-]{20,}|lin_api_\w{30,}|dapi[a-f0-9]{32}|PMAK-[\w-]{50,}"
    r"|sntry[su]_[\w+/=]{40,}|dp\.(?:pt|st|ct)\.[\w.]{40,}|pscale_\w{30,}|sbp_[a-f0-9]{40}|xkeysib-[\w-]{60,})"
    r"|://([a-f0-9]{32,})@|[?&](?:sig|[Ss]ignature|X-Amz-Signature)=([\w%+/=-]{20,})"
    r"|/(?:api/webhooks/\d+|bot/v2/hook)/([\w-]{20,})",
    re.ASCII,
)
_KEY_PREFIX = re.compile(r"\b(xox.-|xapp-|glpat-|[sr]k[_-]|gh._|github_pat_|hf_|AIza)|/services/T|/hook/")
_KEY_CHARACTERS = re.compile(r"[A-Za-z0-9_-]*")
_OPTIONS = r"(?:[^\n|;&]{0,200}? )?"
_ARGUMENT = r"(?:'([^'\n]{1,200})'|\"([^\"\n]{1,200})\"|([^\s'\"`]{1,200}))"
# Each pattern is tried only on text that holds one of its words, and its last group is the password.
_PASSWORD_FORMS = [
    (
        ("://",),
        r"://[^\s/:@\"'`]{0,100}:(?!\d{1,5}[/?\"'])([^\s\"'`]{1,200}?)@(?=[\w\[$\{][^\s@/]*(?:[\s/]|\Z))",
    ),
    (("@tcp(", "@unix("), r"\w:([^\s:\"'`]{1,200})@(?:tcp|unix)\("),
    (("jdbc:oracle",), r"jdbc:oracle:\w+:\w+/([^\s@]{1,200})@"),
    (("$2", "$argon2", "$apr1$", "$6$"), r"(\$(?:2[aby]|argon2i?d?|apr1|6)\$[\w$./+=,]{25,200})"),
    (("curl",), r"curl\b(?:[^\n]|\\\n){0,300}? (?:-u ?|--user[ =])['\"]?[^\s:'\"]{1,100}:([^\s'\"`]{1,200})"),
    (("mysql", "mariadb"), rf"\b(?:mysql|mariadb)\w* {_OPTIONS}-p{_ARGUMENT}"),
    (
        ("sshpass", " login ", "mongo"),
        rf"(?:sshpass|(?:docker|podman|az|oc) login|mongo(?:sh|dump|restore)) {_OPTIONS}-p {_ARGUMENT}",
    ),
    (("redis-cli",), rf"redis-cli {_OPTIONS}-a {_ARGUMENT}"),
    (("pass:",), r"-pass(?:in|out|word)? pass:([^\s'\"`]{1,200})"),
    (("chpasswd",), r"echo ['\"]?\w+:([^\s'\"`]{1,200})['\"]? *\| *(?:sudo )?chpasswd"),
    (("machine ",), r"\bmachine \S+\s+login \S+\s+password (\S{1,200})"),
    (("DENTIFIED ", "dentified "), r"(?i)identified (?:with \w+ )?by (?:password )?'([^'\n]{1,200})'"),
    (("IDENTIFIED BY ",), r"IDENTIFIED BY (?!PASSWORD|RANDOM)\"?([^\s'\";]{1,200})"),
    (("Basic ",), r"(?i:authorization)\W{1,6}Basic ([A-Za-z0-9+/]{8,}=*)"),
]
_CHINESE_PASSWORD = re.compile(r"(?:密码|口令|密钥)(?:是|为|改为|改成)?[:：]? ?[`\"']?([!#-&(-_a-~]{6,200})")
_PASSWORD_PATTERNS = [(words, re.compile(pattern)) for words, pattern in _PASSWORD_FORMS]


def chinese_passwords(text: str) -> Iterator[Range]:
    for found in _CHINESE_PASSWORD.finditer(text):
        if looks_like_credential(found[1]) and not is_placeholder(found[1]):
            yield found.span(1)


def shaped_secrets(text: str) -> Iterator[Range]:
    yield from _vendor_keys(text)
    for words, pattern in _PASSWORD_PATTERNS:
        if any(word in text for word in words):
            for found in pattern.finditer(text):
                password = found[found.lastindex or 0]
                if not is_placeholder(password) and password.lower() not in ("pass", "password", "pwd"):
                    yield found.span(found.lastindex or 0)


@cache
def _vendor_rules() -> list[re.Pattern[str]]:
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
    from detect_secrets.plugins.base import RegexBasedDetector

    plugins: list[type] = list(get_mapping_from_secret_type_to_class().values())
    return [
        rule
        for plugin in plugins
        if issubclass(plugin, RegexBasedDetector) and plugin.__name__ not in _UNUSED_PLUGINS
        for rule in plugin().denylist
    ]


def _vendor_keys(text: str) -> Iterator[Range]:
    for start, end in _suspect_stretches(text):
        for found in _NEWER_KEYS.finditer(text, start, end):
            yield found.span(found.lastindex or 0)
        for rule in _vendor_rules():
            for found in rule.finditer(text, start, end):
                # Some rules capture the secret; others capture only its prefix.
                groups = [
                    found.span(index) for index, part in enumerate(found.groups(""), 1) if len(part) >= 16
                ]
                first, last = groups[0] if groups else found.span()
                if last - first >= 16 and not text[first - 1 : first].isalnum():
                    rest = _KEY_CHARACTERS.match(text, last)
                    yield first, rest.end() if rest else last


def _suspect_stretches(text: str) -> Iterator[Range]:
    for run in _LONG_RUN.finditer(text):
        if len(run[0]) <= _LONGEST_KEY and not _is_ordinary(
            run[0], text[max(0, run.start() - 40) : run.start()]
        ):
            start = max(run.start() - _MARGIN, 0)
            end = text.find("\n", run.end(), run.end() + _LONGEST_KEY // 4)
            yield max(start, text.rfind("\n", start, run.start()) + 1), end if end >= 0 else run.end() + 1000


def _is_ordinary(run: str, before: str) -> bool:
    """Long names, paths, rules of dashes and object ids: nearly all long runs are one of these."""
    if re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", run):
        return not re.search(r"(?i)key|token|pass|pw|secret|bearer|[.:]$", before)
    pieces = re.split(r"[_/+-]", run)
    is_words = all(
        re.fullmatch(r"(?:[A-Z]{0,4}[a-z]{2,19}+){1,12}[A-Z]{0,4}\d{0,2}|\w{0,12}", piece) for piece in pieces
    )
    return is_words and not _KEY_PREFIX.search(run)
