"""What a question asks for, and in which words."""

import re
from dataclasses import dataclass
from typing import Literal

from wikigen.model.answers import Question
from wikigen.text.resolver import looks_like_code
from wikigen.text.tokens import terms, terms_of_word, words

Intent = Literal["why", "where", "how"]

_MOST_TERMS = 40
_MOST_NAMES = 8
_CONTRAST_EMPHASIS = 0.6
_PART_EMPHASIS = 0.5
_EARLIER_EMPHASIS = 0.4

_WHY = re.compile(
    r"\b(?:why|how come|reasons?(?! (?:phrase|code|field|string|text|header|argument|parameter)s?\b)"
    r"|rationale|motivat\w+|justif\w+|what (?:problem )?(?:led|made|drove|prompted)|purpose of"
    r"|(?:the|any) point of"
    r"|what was wrong|what happened to|thinking behind|ever (?:consider|tr[yi])\w*"
    r"|(?:did|have) (?:we|they|you|anyone) (?:consider|tr[yi])\w*)\b|为什么|为何|為什麼|原因|理由|なぜ|왜"
)
_WHERE = re.compile(
    r"\bwhere(?:'s| (?:is|are|do|does|did|can|should|would|in|to))\b|在哪|哪里|どこ|어디"
    r"|\b(?:which|what) (?:code|file|module|function|class|method|part|package)s?\b"
    r"|^(?:what|who) (?!is\b|was\b|does\b|happens\b)\w+s\b"
)
_HOW = re.compile(r"(?:and |so )?(?:how|what (?:is|are|does|do))\b")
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
_POINTING = re.compile(r"\b(?:this|that|these|those|it|its|they|them|here|there|so)\b|这|那|它")
_GOING_ON = ("and ", "but ", "so ", "what about", "how about", "then ")
# Words about asking, and about code in general: they do not say which part of it is meant.
_ASKING = frozenset(
    terms(
        "reason rationale motivation purpose come explain tell please know wonder heard looks like way "
        "code line written write exist need happen work choose chose chosen pick decide use used get "
        "consider actually thing"
    )
)
_ASKING_IN_CHINESE = re.compile(
    "为什么|为何|為什麼|什么|原因|理由|在哪里?|哪里|怎么|如何|我们|这[样个里]|[的了吗呢]"
)


@dataclass(frozen=True)
class Query:
    text: str  # what is embedded
    intent: Intent
    terms: dict[str, float]  # each with its emphasis, at most 1
    names: tuple[str, ...]  # words that may be the names of symbols or files
    proper_names: tuple[str, ...]  # of products and formats, as far as capitals tell
    value: str  # the number, when the question is why it is that number
    alternative: str  # what follows "rather than"
    proposes: bool  # "why don't we just ...?"
    misses: bool  # "why is it gone?"
    claims_removal: bool  # "why was it removed?": only what tells of a removal can answer
    points: bool  # "why is this so?": its subject is whatever the reader is looking at
    is_about_the_project: bool  # "what is this project?"

    def terms_beyond(self, names: list[str]) -> set[str]:
        return set(self.terms) - set(terms(" ".join(names)))

    def without(self, names: list[str]) -> str:
        """The question with these names replaced by "it", so that they do not dominate its embedding."""
        text = self.text
        for name in names:
            text = text.replace(name, "it")
        return text


def read_question(question: Question, project: str) -> Query:
    text = " ".join(question.text.split())
    lowered = text.lower()
    size, intent = _size(text, project), _intent(lowered)
    pointing = bool(_POINTING.search(lowered))
    has_subject = any(looks_like_code(name) for name in _names(text, project))
    is_open = not has_subject and (size < 2 or (pointing and size < 4))
    points = not has_subject and (size == 0 or (pointing and size < 3))
    emphasis = _emphasised_terms(text, project)
    if question.earlier and (is_open or lowered.startswith(_GOING_ON)):
        earlier = [" ".join(turn.question.split()) for turn in reversed(question.earlier)]
        intent = intent or next(filter(None, (_intent(asked.lower()) for asked in earlier)), None)
        # A follow-up is joined to the last question that could stand alone, if there is one.
        last = next((asked for asked in earlier if _size(asked, project) >= 2), "")
        if last and (is_open or size < 3):
            text, points = f"{text} {last}", False
            fading = 1.0 if is_open else _EARLIER_EMPHASIS
            carried = {term: fading * weight for term, weight in _emphasised_terms(last, project).items()}
            emphasis = carried | emphasis
    return Query(
        text=text,
        intent=intent or "how",
        terms=emphasis,
        names=_names(text, project),
        proper_names=_proper_names(text, project),
        value=_value(text),
        alternative=" ".join(_CONTRAST.findall(text)),
        proposes=bool(_PROPOSAL.search(lowered)),
        misses=speaks_of_absence(_HABIT.sub(r"\1", text)),
        claims_removal=bool(_REMOVAL.search(lowered)),
        points=points,
        is_about_the_project=bool(_THE_PROJECT.fullmatch(lowered.replace(project.lower(), "\0"))),
    )


def speaks_of_absence(text: str) -> bool:
    return bool(_ABSENCE.search(text))


def _value(text: str) -> str:
    found = _VALUE.search(text)
    return (found[1] or found[2]) if found else ""


def _intent(lowered: str) -> Intent | None:
    if lowered.startswith("where"):
        return "where"
    if _WHY.search(lowered):
        return "why"
    if _WHERE.search(lowered):
        return "where"
    return "how" if _HOW.match(lowered) else None


def _subject_words(text: str, project: str) -> list[tuple[str, ...]]:
    """The terms of each word. The project's own name is in many questions and says nothing about any."""
    spoken = (word for word in words(_ASKING_IN_CHINESE.sub(" ", text)) if word.lower() != project.lower())
    return [found for found in map(terms_of_word, spoken) if len(found) > 1 or set(found) - _ASKING]


def _size(text: str, project: str) -> int:
    return len({term for found in _subject_words(text, project) for term in found})


def _emphasised_terms(text: str, project: str) -> dict[str, float]:
    emphasis: dict[str, float] = {}
    for part, weight in (
        (_CONTRAST.sub(" ", text), 1.0),
        (" ".join(_CONTRAST.findall(text)), _CONTRAST_EMPHASIS),
    ):
        for found in _subject_words(part, project):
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
