"""What kind of answer a question asks for, by a learned classifier over its words."""

import math
import re
from itertools import pairwise
from typing import Literal, get_args

from wikigen.learned import Features, choice
from wikigen.model.history import COMMIT_ID
from wikigen.text.resolver import looks_like_code
from wikigen.text.tokens import is_unspaced, stem

Intent = Literal["why", "who", "when", "changed", "what", "where", "how", "add", "run", "off"]
INTENTS: tuple[Intent, ...] = get_args(Intent)

_MOST_WORDS = 60
_INTERROGATIVES = frozenset(["why", "who", "whom", "whose", "when", "what", "which", "where", "how"])
_WORD = re.compile(r"`[^`\n]*`|[\w./#:-]*\w(?:\(\))?")
_CLAUSE = re.compile(r"[.?!,;:] +| [-–—] ")
_SHAPES = (
    ("DATE", re.compile(r"(19|20)\d\d(-\d\d){0,2}")),
    ("VERSION", re.compile(r"v?\d+(\.[\dx]+)+\S*|v\d+")),
    ("COMMIT", re.compile(rf"(?=.*\d){COMMIT_ID.pattern}")),
    ("NUMBER", re.compile(r"#?\d+")),
    ("PATH", re.compile(r".*/.*|.*\w\.[a-z]{1,4}")),
)


def intent_odds(text: str) -> dict[Intent, float]:
    """The probability of each kind."""
    features, models = intent_features(text), choice("intent")
    odds = {intent: math.exp(min(models[intent].logit(features), 30)) for intent in INTENTS}
    return {intent: odd / sum(odds.values()) for intent, odd in odds.items()}


def intent_features(text: str) -> Features:
    """Words and their pairs. The words that open a clause count apart, as they say most."""
    clauses = [
        [each for word in _WORD.findall(clause) for each in _shapes(word)] for clause in _CLAUSE.split(text)
    ]
    tokens = [token for clause in clauses for token in clause][:_MOST_WORDS]
    pairs = [f"{first} {second}" for first, second in pairwise([*tokens, "END"])]
    # In a long question, any one word is likelier to be there by chance.
    features = dict.fromkeys([*tokens, *pairs], min(1.0, math.sqrt(10 / max(len(tokens), 1))))
    for at in [at for at, token in enumerate(tokens) if token in _INTERROGATIVES][:1]:
        features |= {f"ASKS {tokens[at]}": 2.0, f"ASKS {' '.join(tokens[at : at + 2])} …": 1.0}
    for clause in clauses:
        features |= dict.fromkeys((f"OPENS {' '.join(clause[:count])}" for count in (1, 2, 3)), 1.0)
    return (
        features
        | {f"FIRST {' '.join(tokens[:count])}": 1.0 for count in (1, 2)}
        | {f"LENGTH {min(len(tokens) // 3, 6)}": 1.0}
    )


def _shapes(word: str) -> list[str]:
    if is_unspaced(word):
        return [*word, *(word[start : start + 2] for start in range(len(word) - 1))]
    shape = next((name for name, pattern in _SHAPES if pattern.fullmatch(word)), None)
    return [shape or ("CODE" if word[0] == "`" or looks_like_code(word) else stem(word))]
