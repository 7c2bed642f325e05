"""The short forms and other names that programmers use for the same thing."""

from functools import cache

from wikigen.text.tokens import terms

_SYNONYMS = """
    database db; configuration config conf cfg; authentication authenticate auth;
    authorization authorize authz; translation translate i18n locale language; postgres postgresql;
    environment env; documentation docs; message msg; image img picture photo; directory dir folder;
    parameter param; argument arg; option setting opt; error err; initialize initialise init; package pkg;
    command cmd; email mail; password passwd pwd; maximum max; minimum min; temporary temp tmp;
    context ctx; request req; response resp; connection conn; attribute attr; reference ref;
    regex regexp; dependency dep; delete remove; totp 2fa mfa; javascript js; login signin;
    logout signout; signup register registration; administrator admin; repository repo; application app;
    statistics stats; synchronize sync; function func fn; variable var; number num; index idx;
    length len; buffer buf; source src; destination dest dst; certificate cert; kubernetes k8s;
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
    groups = (
        tuple(dict.fromkeys(terms(word)[0] for word in group.split())) for group in _SYNONYMS.split(";")
    )
    return {term: group for group in groups for term in group}
