"""What the title of a change says: whether it is a chore, repair or choice, and what it does away with."""

import re
from functools import lru_cache
from typing import Literal

from wikigen.text.rest_roles import without_roles
from wikigen.text.tokens import is_unspaced, topic_terms

ChangeKind = Literal["chore", "upkeep", "repair", "change", "choice"]

# Gitmoji puts a picture first, as itself or by its name.
_EMOJI = r"(?:(?:[\u2139\u2190-\u2bff\U0001f000-\U0001faff][\ufe0f\u200d]*|:[a-z][a-z\d_+-]+:(?![\w`])) *)"
_TYPE = re.compile(
    rf"{_EMOJI}*(feat|feature|fix|bugfix|perf|refactor|chore|docs?|style|tests?|testing|ci|build|internal|minor|typing)"
    rf"(?:\(([^)]{{1,40}})\))?!?[:：] *{_EMOJI}*",
    re.IGNORECASE,
)
_ADDS = re.compile(
    rf"(?i)^{_EMOJI}*(?:feat|(?:[^:]{{0,30}}: *)?{_EMOJI}*"
    r"(?:add|implement|introduc|support|new|initial|allow|creat))"
)
_UPKEEP_TYPES = ("chore", "doc", "docs", "test", "tests", "testing", "ci", "minor", "typing", "types", "deps")
_TICKETS = re.compile(
    r"(?: ?\((?:(?:fix(?:es)?|closes) )?[#!]\d+\))+$|[.,;]? +(?:this )?(?:fix(?:es)?|closes|refs) #\d+$", re.I
)
# Whoever writes one of these says that the change alters how the code looks, and not what it means.
_FORMATTING = re.compile(
    r"""(?x) ^(?:style|fmt|format(?:ting|ted)?|lint)
        (?:\W*$|[:(]|[ ](?:the[ ]|all[ ])?(?:code|files|sources?|imports))
    | \b(?:re-?format\w*|(?:code|fix|fixed|apply|fixes)[ ](?:style|formatting)|(?:go|rust|cargo[ ])fmt|gofumpt
        |prettier|isort|blacken\w*|pep[ ]?-?8
        |(?:run|ran|apply|applied|with|by)[ ](?:black|ruff|yapf|pyupgrade))\b
    | (?:^|\b(?:fix\w*|remove\w*|strip\w*|trim\w*|delete\w*|kill|clean\w*(?:[ ]up)?)[ ])
        (?:(?:\w+[ ])?trailing[ ])?(?:white[ ]?spaces?|indentation)\b
        (?![ ](?:in|from)[ ](?!\S+$))
    """
)
# These may mean formatting, and are believed only of a commit whose diff looks like it. The second
# kind is weaker still.
_RESTYLING = re.compile(
    r"^(?:style|fmt|format|lint)\b|\b(?:formatt(?:ing|er)|white ?spaces?|use (?:black|ruff)|annotate"
    r"|type (?:hint|annotation)s?|(?:add|more) typ(?:es|ing))\b"
)
_TIDYING = re.compile(
    r"""(?x) \b(?:tidy|clean[ ]?up|cosmetic|style|black|ruff|format\w*|lint\w*|quotes
        |(?:re-?)?(?:indent\w*|wrap\w*)
        |white[ ]?spaces?|typing|type[ ](?:hint|annotation)s?|(?:add|more)[ ]types|annotate)\b"""
)
_CHORE = re.compile(
    r"""(?x)
      \b(?:typos?|spelling|misspel\w+|wording|reword\w*|rephrase\w*|punctuation)\b
    | (?:^|\b(?:fix\w*|improve\w*|correct\w*|and)[ ])grammar\b | \bgrammar[ ](?:fix|error|mistake)
    | \b(?:flake8?s?|pyflakes|pylint|eslint|clippy|pre-commit|linting|lints?)\b
    | ^(?:cleanups?|clean[ ]up|tidy|wip|nits?|tweaks?|update|fix|fixes|minor[ ]\w+)\W*$
    | ^(?:bump\w*|release[ds]?|prepare|preparing)\b.*(?:\bv?\d+\.\d|version|release)
    | ^(?:start|tag|publish)[ ](?:(?:the|a|new|next|work[ ]on|development[ ]of)[ ])*
        (?:v?\d+\.\d|version|release)
    | ^(?:version[ ])?v?\d+\.\d+\S*$ | \bversion[ ](?:bump|number)
    | ^(?:update[ds]?|upgrade[ds]?)[ ](?:\S+[ ])?
        (?:dependenc\w+|deps|requirements|lock[ ]?file|copyright|year)\b
    | ^(?:update[ds]?|upgrade[ds]?)[ ]\S+[ ](?:from[ ]\S+[ ])?to[ ]v?\d | ^(?:fixup|squash)!
    | ^merge[ ](?:branch|remote|pull[ ]request|tag|commit|\S+[ ]into)|^initial[ ](?:commit|import|checkin)
    | ^(?:add|update|fix)\w*[ ](?:\w+[ ])?(?:change-?log|changes|authors|readme)\b
    | \b(?:review|pr)[ ](?:comments|feedback|suggestions)\b | \bsuggestions[ ]from\b | 错别字|格式化|版本号
    """
)
_REARRANGES = re.compile(
    r"(?i)(?:^|: |\band )(?:mov|renam|(?:re)?factor|extract|split|reorgani[sz]|inlin|simplif)"
)
_REMOVES = re.compile(rf"(?i){_EMOJI}*(?:\S+: )?{_EMOJI}*(?:remov|drop|delet|get rid|retir)")
_WITHDRAWS = re.compile(r"(?i)\b(?:remov|drop|deprecat|revert|no longer)")
_REVERT = re.compile(rf"(?i){_EMOJI}*(?:\w+:? )?revert")
_DOCUMENTS = re.compile(r"(?i)\b(?:docs?|document(?:ation)?|readme)\b")
_UPKEEP = re.compile(
    r"""(?x) \b(?:docs?|docstrings?|documentation|documented|readme|comments?|examples?|tutorial|changelog)\b
    | \b(?:typing|type[ -](?:hints?|annotations?|ignores?)|annotat\w+|typevars?|paramspec|overloads?|mypy
    |pyright
    |coverage|travis|tox|ci)\b
    | ^(?:add|fix|update|improve|skip|remove|more)\w*[ ](?:\S+[ ]){0,2}tests?\b
    | ^(?:document|clarify|explain|tests?)\b
    | \b(?:unused|dead[ ]code|unneeded|unnecessary|redundant|useless|clean-?ups?|minor|small|slightly
    |cosmetic)\b
    """
)
_REPAIR = re.compile(
    r"^(?:[\w./-]+: )?(?:(?:bug|hot)?fix|correct|repair|resolve|handle|修复)|\b(?:bug|regression|crash)\b"
)
_CHOICE = re.compile(
    r"""(?x) ^(?:[\w./-]+:[ ])?(?:(?:re)?use|switch|replace|adopt|introduce|deprecate|drop|remove|stop|move
    |migrate|make
        |prefer|allow|support|require|default|disable|enable|keep|store|split|merge|pin|cache|avoid|rework
        |redesign
        |rewrite|restructure|revert|restore|limit|raise|lower|increase|reduce|change|set|don't|do[ ]not|never
        |always|only)
        (?:e?[sd])?\b
    | \b(?:instead[ ]of|rather[ ]than|in[ ]favou?r[ ]of|no[ ]longer|by[ ]default)\b | 改用|改为|使用|采用|替换
    |移除|弃用
    """
)
_DROPS = re.compile(
    r"""(?x) \b(?:replac(?:e[sd]?|ing)|swap\w*)[ ](?P<replaced>.+?)[ ](?:with|by|for)[ ]
    | \b(?:instead[ ]of|rather[ ]than|away[ ]from|(?:move[sd]?|migrate[sd]?)[ ]off)[ ](?P<passed_over>.+)
    | \b(?:switch|migrat|mov|chang|go|went)\w*[ ](?:\S+[ ]){0,3}?from[ ](?P<left>.+?)[ ](?:back[ ])?to[ ]
    | (?:^|:[ ])(?:remov|drop|delet|disabl|undo|revert|back[ ]out|roll[ ]back|get[ ]rid[ ]of|stop|retir
    |abandon|sunset
        |don't|do[ ]not|no[ ]longer|turn[ ]off)\w*[ ](?P<removed>.+)
    """
)
_TAKES_UP = re.compile(
    r"(?:^(?:use|using|adopt|introduce|choose)|^(?:switch|mov|migrat)\w* (?:.* )?to"
    r"|^(?:stor|keep|replac)\w* .* (?:in|with)) (.+)"
)
_END_OF_OBJECT = re.compile(
    r" (?:instead|rather|over|with|because|since|as|so|to|in|from|for|when|on|and|now|that|which) |[,;:(]"
)
_RESTORES = re.compile(
    r"\b(?:restor\w+|re-?(?:add|enabl|introduc|instat)\w*|(?:add|bring|put|go|switch)\w* (?:\S+ ){0,3}back)\b"
)
_VAGUE = re.compile(
    r"(?:[\w./-]+: )?(?:improve\w*|refactor\w*|tweak|rework|update[ds]?|simplify|tidy|clean|various"
    r"|micro\w*|misc"
    r"|several|some"
    r"|different|another|more|better)\b",
    re.IGNORECASE,
)
_MARKS = re.compile(
    rf"^(?:{_EMOJI}|\[(?:svn r\d+|[\w -]{{2,12}})\]:? *|(?:important|note|breaking(?: change)?): *|[*-] +)+",
    re.IGNORECASE,
)
_ITS_REASON = re.compile(
    r"(?:,| [-–—]{1,2}|;) (?=(?:they|it|this|which|as|so|since)\b)"
    r"|,? (?:because|due to|so (?:that|they|it|we)|(?:mostly |mainly )?for the sake of|in order to|which"
    r"|since"
    r"|to (?:avoid|prevent|not|ensure|make|reduce|allow|help)) |[，,](?=因为|以便|避免|为了)"
)
_HAS_AIM = re.compile(r"(?i)\b(?:to|for|so|as|which|avoid\w*|prevent\w*|reduc\w+|speed\w*)\b")
_PAUSE = re.compile(r", | \(")
_BREAKS_OFF = re.compile(
    r"(?:…|\.\.\.|[,;:]| (?:an?|the|and|or|but|of|that|which|because|when|if|is|are)"
    r"|[,.;] (?:[Ff]ixes|[Cc]loses|[Rr]efs|[Ss]ee)|^(?:As (?:part|a result) of|In order to|Due to) [^,]*)$"
)
_REMEMBERED = 1 << 16  # titles; several stages go through all commits in turn
_LONG_TITLE = 72
_OVERLONG_TITLE = 110
_SHORTEST_TITLE = 24


@lru_cache(maxsize=_REMEMBERED)
def change_kind(title: str) -> ChangeKind:
    title = _MARKS.sub("", title)
    typed = _TYPE.match(title)
    kind, words = (typed[1].lower(), title[typed.end() :].lower()) if typed else ("", title.lower())
    if kind == "style" or _FORMATTING.search(words) or _CHORE.search(_TICKETS.sub("", words)):
        return "chore"
    if kind in _UPKEEP_TYPES or (typed and typed[2] in _UPKEEP_TYPES) or _UPKEEP.search(words):
        return "upkeep"
    if kind.endswith("fix") or _REPAIR.search(words):
        return "repair"
    return "choice" if kind == "perf" or _CHOICE.search(words) else "change"


def has_upkeep_type(title: str) -> bool:
    """Whether its conventional prefix, such as `docs:`, says that it leaves the product as it was."""
    typed = _TYPE.match(title)
    return typed is not None and typed[1].lower() in (*_UPKEEP_TYPES, "style", "build")


def says_formatting(title: str, *, loosely: bool) -> bool:
    words = title.lower()
    return bool(_FORMATTING.search(words) or (_TIDYING if loosely else _RESTYLING).search(words))


def says_documentation(title: str) -> bool:
    return bool(_DOCUMENTS.search(title))


def may_state_aim(title: str) -> bool:
    """Whether it may say what the change is for, and not only what was done."""
    return bool(_HAS_AIM.search(title))


def rearranges(title: str) -> bool:
    return bool(_REARRANGES.search(title))


def removes(title: str) -> bool:
    return bool(_REMOVES.match(title))


def withdraws(words: str) -> bool:
    """Whether they say, anywhere, that something is taken away or is about to be."""
    return bool(_WITHDRAWS.search(words))


def is_revert(title: str) -> bool:
    return bool(_REVERT.match(title))


@lru_cache(maxsize=_REMEMBERED)
def headline(title: str, capitalise: bool = True) -> str:
    """The title without the marks of commit conventions and, if it is long, without its reason."""
    title = _MARKS.sub("", title) or title
    typed = _TYPE.match(title)
    if typed and typed.end() < len(title):
        title = (f"{typed[2]}: " if typed[2] else "") + _MARKS.sub("", title[typed.end() :])
    title = _TICKETS.sub("", title.rstrip(". ")).rstrip(".,: ") or title
    if len(title.encode()) > _LONG_TITLE and (clause := _ITS_REASON.search(title, _SHORTEST_TITLE)):
        title = title[: clause.start()]
    if len(title) > _OVERLONG_TITLE and (pause := _PAUSE.search(title, _LONG_TITLE - 20)):
        title = title[: pause.start()]
    first = title.partition(" ")[0]
    title = title[0].upper() + title[1:] if capitalise and re.fullmatch(r"[a-z]+(?:'t)?", first) else title
    return without_roles(title).replace("`", "") or title


def without_reason(title: str) -> str:
    return _ITS_REASON.split(title, maxsplit=1)[0]


def is_vague(title: str) -> bool:
    """Whether it leaves open what was chosen, as "Improve route()" does."""
    return len(topic_terms(title.rpartition(": ")[2])) <= (3 if _VAGUE.match(title) else 0)


def is_fragment(title: str) -> bool:
    """Whether it breaks off, or is a single word."""
    is_open = any(
        title.count(left) - title.count(f" {left} ") > title.count(right)
        for left, right in ("()", "[]", "{}")
    )
    return bool(_BREAKS_OFF.search(title)) or is_open or _is_one_word(title)


def _is_one_word(title: str) -> bool:
    return len(title.split()) < 2 and not is_unspaced(title)


@lru_cache(maxsize=_REMEMBERED)
def dropped_terms(title: str) -> frozenset[str]:
    """What it gives up: "redis" in "Replace Redis with a table" and in "Use a table instead of Redis"."""
    found = _DROPS.search(title.lower())
    return (
        topic_terms(_END_OF_OBJECT.split(found[found.lastgroup or 0], maxsplit=1)[0])
        if found
        else frozenset()
    )


def chosen_terms(title: str) -> frozenset[str]:
    """What it takes up: "redis" in "Use Redis for the queue"."""
    found = _TAKES_UP.search(title.lower())
    return topic_terms(_END_OF_OBJECT.split(found[1], maxsplit=1)[0]) if found else frozenset()


@lru_cache(maxsize=_REMEMBERED)
def may_reverse(title: str) -> bool:
    """A quick test, which most titles fail, of whether it chooses or drops anything."""
    words = title.lower()
    return bool(_CHOICE.search(words) or _TYPE.match(words) or _DROPS.search(words))


def restores(title: str) -> bool:
    return bool(_RESTORES.search(title.lower()))


def says_it_adds(subject: str) -> bool:
    return bool(_ADDS.search(subject))
