"""What a question asks for, and in which words."""

import re
from dataclasses import dataclass
from typing import Literal

from wikigen.answer.kinds import Intent, intent_odds
from wikigen.answer.times import without_times
from wikigen.text.resolver import looks_like_code
from wikigen.text.tokens import terms, terms_of_word, words

_MOST_TERMS = 40
_MOST_NAMES = 8
_CONTRAST_EMPHASIS = 0.6
_PART_EMPHASIS = 0.5
_SURE_INTENT, _LIKELY_INTENT = 0.7, 0.6
_LONG = 22  # words
_SURELY_OFF = 0.9  # Below this, the repository decides whether it has the subject.

_PROPOSAL = re.compile(
    r"\bwhy (?:not|(?:do|ca|could|did|should|would)n['’]?t (?:we|you|they|i)|(?:do|did) \w+ not)\b"
    r"|\b(?:consider(?:ed)?|tried|rejected|turned down)\b|为什么不|为何不"
)
_ABSENCE = re.compile(
    r"\b(?:remov|drop(?:s|ped|ping)?\b(?!-)|delet|revert|deprecat|stop(?:s|ped|ping)?\b|gone|no longer"
    r"|any ?more|g[eo]t rid|replac(?!er)|there no|took out|taken out|abandon|retire|back(?:ed)? out"
    r"|what happened to)|删除|移除|去掉",
    re.IGNORECASE,
)
# The removal must be the question's main verb, as it is not in "Why did we choose soft delete?".
_REMOVAL = re.compile(
    r"\bwhy (?:(?:was|were|has|have) [^,?]*? (?:removed|deleted|dropped|reverted)"
    r"(?=\W*$| (?:from|in|again)\b)|did \w+ (?:remove|delete|drop|revert) )"
)
# "Why do we drop idle connections?" is about what the code does, not about what it has lost.
_HABIT = re.compile(
    r"(?i)(?<=\bwhy )((?:do|does|must|should) [^,?]*?)\b(?:remove|drop|delete|stop|replace)\b"
)
_CONTRAST = re.compile(
    r"\b(?:rather than|instead of|as opposed to|and not|even though)\b([^,.?;]*)", re.IGNORECASE
)
_CODE_NAME = re.compile(r"`([^`\n]{1,100})`|(?<![\w.])([A-Za-z_][\w.:/]{1,100})(\(\))?", re.ASCII)
_PROPER_NAME = re.compile(r"(?<=[\w,] )(?![A-Z]{5})[a-z]?[A-Z][A-Za-z0-9]+(?: [A-Z][a-z]+)*(?![\w(/])")
_VALUE = re.compile(
    r"(?<![\w.$-])(\d+)(?: \w+)?,? (?:rather than|instead of|and not|not) (?:\d|some other|another)"
    r"|\b(?:is|was|to|of|at|exactly|why) (\d+)(?: \w+)?(?: (?:picked|chosen)\b|\W*$)",
    re.IGNORECASE,
)
_THE_PROJECT = re.compile(
    r"what(?:'s| is| does)(?: (?:this|the) (?:project|repo\w*|library|package|tool)| \0)"
    r"(?: do| for| about)?\W*"
)
_AT_THE_PAGE = re.compile(r"\b(?:this|these|here)\b|这")
_THE_WHOLE = re.compile(
    r"\b(?:this|the) (?:project|repo\w*|code ?base|app\w*|library|tool|thing)\b"
    r"|\b(?:this|these) (?:week|month|year|sprint|days)\b"
)
# The "there" of "Which jobs are there?" points at nothing.
_AT_THE_LAST = re.compile(r"\b(?:that|those|it|its|they|them|(?<!are )there|there(?= \w)|so)\b|那|它")
_GOING_ON = re.compile(r"(?:(?:and|but|so|ok|then),? )*(?:what about|how about|same for|and)\b")
# Words about asking, and about code in general: they do not say which part of it is meant.
_ASKING = frozenset(
    terms(
        "reason rationale motivation purpose come explain tell please know wonder heard looks like way "
        "code line written write exist need happen work choose chose chosen pick decide use used get "
        "consider actually thing"
    )
)
# Words that only frame a question of each other kind.
_CHAT = """quick question q hey hi anyone someone somebody people everyone colleague show point give help
    trying try find looking want understand idea sure thanks pls exactly basically currently today repo
    repository codebase project stuff part bit piece spot area live got keep seeing saying talk"""
# Words for talking about a design, which its code seldom uses.
_ANALYSIS = """architecture architectural mechanism relationship interaction interact semantic design impact
    affect ensure responsibility implication distinction differently compared versus specific underlying
    determine implementation codebase without while when across within between"""
_FRAMING_WORDS: dict[Intent, str] = {
    "who": """ask person expert own owner maintain maintainer author main best good right contact ping
        reviewer review wrote knows knowledgeable familiar responsible charge behind originally first last
        implemented added introduced contributed built created made brought put together looks days touched
        changed support team still active go feature removed deleted dropped rid contributor committer top""",
    "when": """added introduced landed land first release version date commit long old ago since year start
        started appear arrive ship shipped created exist existed support supported removed dropped rid
        deleted changed last switch made became become gain go went away feature option taken took
        out brought possible over""",
    "changed": """changed changes new recent recently lately latest last past since between release version
        commit merged landed went going summary summarize rundown overview catch miss missed away back
        vacation different difference differences updates activity touched master main yet fix anything
        everything notable shipped history log list upgrade upgrading bring brought speed folder directory
        crate package module fill happened happening done worked unreleased""",
    "what": """mean meant meaning definition define term concept represent refer stand word called counts
        class folder""",
    "where": f"defined definition implemented located location file function method place logic {_ANALYSIS}",
    "how": f"works walk through hood step steps flow end internally goes going overview under {_ANALYSIS}",
    "add": """add adding new create implement another steps involved touch files start way best like similar
        go extend own support right introduce""",
    "run": "command laptop computer way locally local machine right whole change switch turn enable instead",
    "off": "",
}
_FRAMING = {intent: frozenset(terms(f"{_CHAT} {words}")) for intent, words in _FRAMING_WORDS.items()}
_FINDING_OUT = re.compile(r"(?i)\b(?:work|figur|find)\w* out\b")
_ASKING_IN_CHINESE = re.compile(
    "为什么|为何|為什麼|什么|原因|理由|在哪里?|哪里|怎么|如何|我们|这[样个里]|[的了吗呢]"
)


@dataclass(frozen=True)
class Query:
    text: str  # in a follow-up, with the question that it follows
    own_words: str  # without that question
    subject: str  # the words that say what it is about
    intent: Intent
    intent_if_on_topic: Intent  # its kind, if it is about the repository after all
    off_topic_probability: float  # the probability, by its wording alone, that it is about no code at all
    terms: dict[str, float]  # each with its emphasis, at most 1
    names: tuple[str, ...]  # words that may be the names of symbols or files
    proper_names: tuple[str, ...]  # of products and formats, as far as capitals tell
    value: str  # the number, when the question is why it is that number
    alternative: str  # what follows "rather than"
    proposes: bool  # "why don't we just ...?"
    misses: bool  # "why is it gone?"
    claims_removal: bool  # "why was it removed?": only what tells of a removal can answer
    refers: Literal["nothing", "page", "earlier"]  # what it leaves its subject to
    is_follow_up: bool  # "what about cookies?": it is of the same kind as the last
    is_about_the_project: bool  # "what is this project?"

    def terms_beyond(self, names: list[str]) -> set[str]:
        return set(self.terms) - set(terms(" ".join(names)))

    def without(self, names: list[str]) -> str:
        """The question with these names replaced by "it", so that they do not dominate its embedding."""
        text = self.text
        for name in names:
            text = text.replace(name, "it")
        return text


def read_question(text: str, project: str) -> Query:
    text = " ".join(text.split())
    lowered, odds = text.lower(), intent_odds(text)
    intent_if_on_topic = max(odds, key=lambda each: odds[each] * (each != "off"))
    # A long question of no clear kind describes some code, and is best answered with it.
    if (
        odds[intent_if_on_topic] < _LIKELY_INTENT
        and len(text.split()) > _LONG
        and intent_if_on_topic in ("changed", "add", "run", "what")
    ):
        intent_if_on_topic = "how"
    intent = "off" if odds["off"] >= _SURELY_OFF else intent_if_on_topic
    about = without_times(text) if intent == "changed" else text
    subject = " ".join(_subject_words(about, project, intent))
    names = _names(about, project)
    return Query(
        text=text,
        own_words=text,
        subject=subject,
        intent=intent,
        intent_if_on_topic=intent_if_on_topic,
        off_topic_probability=odds["off"],
        terms=_emphasised_terms(about, project, intent),
        names=names,
        proper_names=_proper_names(about, project),
        value=_value(text),
        alternative=" ".join(_CONTRAST.findall(text)),
        proposes=bool(_PROPOSAL.search(lowered)),
        misses=speaks_of_absence(_HABIT.sub(r"\1", text)),
        claims_removal=bool(_REMOVAL.search(lowered)),
        refers=_refers(lowered, subject, names, intent, about != text),
        is_follow_up=bool(_GOING_ON.match(lowered)) and (odds[intent] < _SURE_INTENT or " about " in lowered),
        is_about_the_project=bool(_THE_PROJECT.fullmatch(lowered.replace(project.lower(), "\0"))),
    )


def speaks_of_absence(text: str) -> bool:
    return bool(_ABSENCE.search(text))


def _value(text: str) -> str:
    found = _VALUE.search(text)
    return (found[1] or found[2]) if found else ""


def _refers(
    lowered: str, subject: str, names: tuple[str, ...], intent: Intent, has_time: bool
) -> Literal["nothing", "page", "earlier"]:
    """A question that has a subject of its own stands alone."""
    rest = _THE_WHOLE.sub("", lowered)
    size, is_whole = len(subject.split()), rest != lowered
    if any(map(looks_like_code, names)) or size > 2 or intent == "off":
        return "nothing"
    # "This" before a word of the subject, as in "this retry limit", still points; "here" after one does not.
    if _AT_THE_PAGE.search(rest) and not (size and re.search(r"\bhere\W*$", rest)):
        return "page"
    if (
        intent in ("run", "add")
        or is_whole
        or (intent == "changed" and (has_time or not _AT_THE_LAST.search(rest)))
    ):
        return "nothing"
    return (
        "earlier" if not size or (_AT_THE_LAST.search(rest) and size < 2 + (intent == "why")) else "nothing"
    )


def _subject_words(text: str, project: str, intent: Intent) -> list[str]:
    """The project's own name is in many questions and says nothing about any."""
    framing = _ASKING | _FRAMING.get(intent, frozenset())
    text = _ASKING_IN_CHINESE.sub(" ", text if intent == "why" else _FINDING_OUT.sub(" ", text))
    text = text.replace("C++", "cpp").replace("C#", "csharp")
    spoken = (word for word in words(text) if word.lower() != project.lower())
    return [word for word in spoken if len(found := terms_of_word(word)) > 1 or set(found) - framing]


def _emphasised_terms(text: str, project: str, intent: Intent) -> dict[str, float]:
    emphasis: dict[str, float] = {}
    for part, weight in (
        (_CONTRAST.sub(" ", text), 1.0),
        (" ".join(_CONTRAST.findall(text)), _CONTRAST_EMPHASIS),
    ):
        for found in map(terms_of_word, _subject_words(part, project, intent)):
            for place, term in enumerate(found):
                # The parts of `parseURL` are one mention between them, and pairs of Chinese letters overlap.
                share = _PART_EMPHASIS if len(found) > 1 and (place or not term.isascii()) else 1.0
                emphasis[term] = max(emphasis.get(term, 0.0), weight * share)
    return dict(list(emphasis.items())[:_MOST_TERMS])


def _names(text: str, project: str) -> tuple[str, ...]:
    names = []
    for found in _CODE_NAME.finditer(text):
        name = (found[1] or found[2]).rstrip(".:/").removesuffix("()")
        inside_sentence = found.start() > 0 and not text[: found.start()].rstrip().endswith((".", "?", "!"))
        marked = found[1] or found[3] or looks_like_code(name)
        if name and name.lower() != project.lower() and (marked or (inside_sentence and name[0].isupper())):
            names.append(name)
    return tuple(dict.fromkeys(names))[:_MOST_NAMES]


def _proper_names(text: str, project: str) -> tuple[str, ...]:
    # Capitals say nothing in a question that is written as a headline.
    if 2 * sum(word[0].isupper() for word in text.split()[1:]) > len(text.split()) + 1:
        return ()
    own = set(terms(project))
    found = (
        " ".join(w for w in name.split() if not set(terms(w)) <= own) for name in _PROPER_NAME.findall(text)
    )
    return tuple(dict.fromkeys(filter(None, found)))[:_MOST_NAMES]
