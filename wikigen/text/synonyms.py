"""The short forms and other names that programmers use for the same thing."""

from functools import cache

from wikigen.text.tokens import terms

# Each of these has one meaning, so it can be written out.
ABBREVIATIONS = {
    "db": "database", "config": "configuration", "conf": "configuration", "cfg": "configuration",
    "auth": "authentication", "env": "environment", "docs": "documentation", "param": "parameter",
    "arg": "argument", "cmd": "command", "ctx": "context", "req": "request", "resp": "response",
    "cert": "certificate",
}  # fmt: skip
_SYNONYMS = """
    authentication authenticate;
    authorization authorize authz; translation translate i18n locale language; postgres postgresql;
    message msg; image img picture photo; directory dir folder;
    option setting opt; error err; initialize initialise init; package pkg;
    email mail; password passwd pwd; maximum max; minimum min; temporary temp tmp;
    connection conn; attribute attr; reference ref;
    regex regexp; dependency dep; delete remove; totp 2fa mfa; javascript js; login signin;
    logout signout; signup register registration; administrator admin; repository repo; application app;
    statistics stats; synchronize sync; function func fn; variable var; number num; index idx;
    length len; buffer buf; source src; destination dest dst; kubernetes k8s;
    expression expr; statement stmt; specification spec; extension ext; utility util; character char;
    colour color; normalise normalize; serialise serialize; sanitise sanitize; behaviour behavior;
    organisation organization org; endpoint route; timezone tz; address addr;
    validate validation validator
"""


def synonyms(term: str) -> tuple[str, ...]:
    """The term itself comes first."""
    return (term, *(each for each in _groups().get(term, ()) if each != term))


@cache
def _groups() -> dict[str, tuple[str, ...]]:
    words = {group.split()[0]: group.split() for group in _SYNONYMS.split(";")}
    for short, full in ABBREVIATIONS.items():
        words.setdefault(full, [full]).append(short)
    groups = (tuple(dict.fromkeys(terms(word)[0] for word in group)) for group in words.values())
    return {term: group for group in groups for term in group}
