"""How surely a name says that its value is a secret."""

import re
from enum import IntEnum
from functools import lru_cache


class Secrecy(IntEnum):
    NONE = 0
    POSSIBLE = 1  # `key`, `auth`: only a value that looks random is a secret
    LIKELY = 2  # `token`, `password_replica`: so is any value that is not made of words
    CERTAIN = 3  # `password`, `api_key`: so is every value but a placeholder


# Every secret's name holds one of these, in lower case. Searching for them first keeps redaction fast.
NAME_PARTS = r"pass|pw|secret|token|key|cred|auth(?!or(?!iz))|salt|pepper|psk|bearer|cookie|pat\b"

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PASSWORD = re.compile(
    r"\w*(password|passwd|passphrase|passcode)|pass|pwd?|psk|masterauth"
    r"|(db|sql|mysql|pg|root|admin|user|smtp|mail|ftp|ssh|require|store|key|bind|redis|proxy)(pass|pwd?)"
)
_OTHER_SECRET = re.compile(
    r"\w*secret|(api|access|auth|secret|private|app|license|master|signing|encryption)(key|token)"
    r"|credentials?|creds"
)
# The shell's working folder, codes of countries and regions, and nginx's directives.
_NO_NAME = re.compile(r"(OLD)?PWD|[A-Z]{2}-[A-Z\d]{1,3}|PW|(proxy|fastcgi|uwsgi|scgi|grpc)_pass")
_POSSIBLE = {"key", "keys", "auth", "authorization", "bearer", "cookie", "pat", "secrets"}
_KINDS_OF_KEY = set(
    "api access secret private priv auth client signing sign encryption encrypt crypto cipher "
    "account license licence app application master shared preshared consumer hmac aes jwt deploy "
    "subscription admin service webhook unseal sas".split()
)
# Words that may follow a secret's name without making it the name of something else.
_QUALIFIERS = set(
    "value val base b hex raw plain plaintext text string str bytes data prod production dev "
    "development staging stage test live local default fallback old new current previous confirm "
    "confirmation".split()
)
# A name that ends in one of these tells something about a secret, and does not hold it.
_PROPERTIES = set(
    "url uri path file filename dir name type field header env var variable id ids re regex "
    "regexp pattern prefix suffix length len size count limit min max ttl timeout expiry expires "
    "expiration lifetime age at encoding format algorithm alg method mode policy provider "
    "strategy store storage class backend endpoint label title placeholder hint help message msg "
    "error description prompt required enabled ref arn location param parameter column table "
    "selector template view form route page link version scope scopes issuer audience user "
    "username email host port kind source style command cmd chars characters reset hasher encoder "
    "validator manager alias separator delimiter info rate".split()
)
# Tokens of parsers and language models, and the other things that go by these words.
_HARMLESS_KINDS = set(
    "current enter max min num eos bos pad unk sep cls mask special start end stop "
    "next page cancel cancellation continuation design csrf xsrf sort primary foreign "
    "partition routing first second last single multi render compiler lint has is show hide use "
    "allow require requires no forgot forget reset change invalid missing wrong bad incorrect "
    "existing label error persist".split()
)
_SECRET_ALL_THE_SAME = {("current", "password"), ("existing", "password")}
# In a name with one of these, a key is what something is looked up by.
_LOOKUPS = {"header", "cookie", "context", "storage", "env", "query"}
# `TOKEN_EXPIRE_MINUTES` tells of a secret, and is none.
_QUANTITY = re.compile(
    r"(?i)[_.-](ms|millis|(milli)?seconds|secs?|minutes|mins?|hours|days|duration|interval)$"
)
_SIGNING_KEY = re.compile(r"(?i)(encrypt|signing|verification)(?!.*public).*_key$")


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


@lru_cache(8192)
def secrecy_of(name: str) -> Secrecy:
    words = words_of(name)
    while len(words) > 1 and words[-1] in _QUALIFIERS:
        words.pop()
    if not words or _NO_NAME.fullmatch(name):
        return Secrecy.NONE
    if words[-1] in _PROPERTIES:
        # `SECRET_ID` is a secret in Vault, and `PASSWORD_USER` may be a user's password.
        is_doubtful = words[-1] in ("id", "user") and words[-2:-1] in (["secret"], ["password"])
        return Secrecy.POSSIBLE if is_doubtful else Secrecy.NONE
    secrecy = _secrecy_of_ending(words)
    if secrecy:
        return secrecy
    earlier = max(_secrecy_of_ending(words[:count]) for count in range(1, len(words) + 1))
    return Secrecy(max(earlier - 1, Secrecy.POSSIBLE)) if earlier else Secrecy.NONE


def secrecy_of_setting(name: str) -> Secrecy:
    """A setting is called secret by its name alone, with no value at hand to settle a doubt."""
    if _QUANTITY.search(name):
        return min(secrecy_of(name), Secrecy.POSSIBLE)
    return Secrecy.CERTAIN if _SIGNING_KEY.search(name) else secrecy_of(name)


def is_password(name: str) -> bool:
    """Whether the secret is one that a person chooses, so that it may be a plain word or a number."""
    return any(_PASSWORD.fullmatch(word) for word in words_of(name))


def is_secret_word(word: str) -> bool:
    return _secrecy_of_ending([word]) > Secrecy.NONE


def _secrecy_of_ending(words: list[str]) -> Secrecy:
    before, last = ["", *words][-2:]
    singular = last if last in _POSSIBLE or last.endswith("pass") else last.removesuffix("s")
    if before in ("public", "pub", "publishable", "site", "cache") and last in ("key", "keys"):
        return Secrecy.NONE
    is_harmless = before in _HARMLESS_KINDS and (before, last) not in _SECRET_ALL_THE_SAME
    if is_harmless and is_secret_word(last):
        return Secrecy.LIKELY if _PASSWORD.fullmatch(singular) else Secrecy.POSSIBLE
    if _PASSWORD.fullmatch(singular) or _OTHER_SECRET.fullmatch(singular):
        return Secrecy.CERTAIN
    if last in ("key", "keys") and before in _KINDS_OF_KEY:
        return Secrecy.CERTAIN if _LOOKUPS.isdisjoint(words) else Secrecy.LIKELY
    if singular in ("token", "salt", "pepper"):
        return Secrecy.CERTAIN if before else Secrecy.LIKELY
    return Secrecy.POSSIBLE if last in _POSSIBLE or last.endswith(("token", "key")) else Secrecy.NONE
