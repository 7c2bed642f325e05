"""What became of each page's sentences. These types are the JSON in `DIR/kept/prose.sqlite`:
a field may be added, with a default, and none may be renamed or taken away.
"""

from dataclasses import dataclass

from wikigen.model.pages import Topic


@dataclass(frozen=True, slots=True)
class SentenceVerdict:
    text: str
    evidence: tuple[int, ...]  # the numbers in the prompt
    layer: str = ""  # that rejected it; empty if it passed
    objection: str = ""


@dataclass(frozen=True, slots=True)
class Exchange:
    call: str  # the key under which the prompt and the reply are kept
    purpose: str
    verdicts: tuple[SentenceVerdict, ...] = ()
    problem: str = ""  # with the reply as a whole


@dataclass(frozen=True, slots=True)
class KeptSentence:
    text: str
    topic: Topic
    sources: tuple[str, ...]  # their digests
    names: tuple[str, ...] = ()  # that only the graph vouched for
    quotes: tuple[str, ...] = ()  # the lines that the second look gave in its support
    section: str = ""  # its heading, in an article


@dataclass(frozen=True, slots=True)
class KeptSection:
    heading: str
    sources: tuple[str, ...]  # the ids of their evidence


@dataclass(frozen=True, slots=True)
class ProseRecord:
    inputs: str  # the digest under which it is looked up
    evidence: str  # the digest of all that the model was given
    model: str
    layers: tuple[str, ...]
    sentences: tuple[KeptSentence, ...]
    exchanges: tuple[Exchange, ...]
    problems: tuple[str, ...] = ()  # that cost the page some or all of its prose
    interrupted: str = ""  # why its second attempt could not be made, which a later build will make
    sections: tuple[KeptSection, ...] = ()  # the outline of an article
