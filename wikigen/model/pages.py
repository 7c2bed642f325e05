"""What the wiki says, before it is rendered."""

from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct

from wikigen.model.evidence import Citation
from wikigen.model.kinds import Kind
from wikigen.model.topics import Topics

Topic = Literal["summary", "context", "choice", "reason", "rejected", "consequences", "standing"]


@dataclass(frozen=True, slots=True)
class Subsystem:
    slug: str
    name: str
    modules: tuple[str, ...]  # paths, the most important first
    folder: str | None = None  # where it is all the code of one folder
    is_assorted: bool = False  # Its modules share only their folder, so none of them describes it.


@dataclass(frozen=True)
class Outline:
    """Which pages there are. Their ids: `overview`, `topic:SLUG`, `subsystem:SLUG`, `package:FOLDER`,
    `module:PATH` and `decision:ID`.
    """

    title: str = ""
    modules: tuple[str, ...] = ()  # those with a page of their own
    packages: dict[str, tuple[str, ...]] = field(default_factory=dict)  # folder -> the modules right in it
    subsystems: tuple[Subsystem, ...] = ()
    importance: dict[str, float] = field(default_factory=dict)  # of modules and symbols, 0 to 1
    team_pages: tuple[str, ...] = ()  # paths of the team's own Markdown
    decisions: int = 0  # how many were found, those without a page too
    topics: Topics = ()  # in the order in which to read them


@dataclass(frozen=True, slots=True)
class Statement:
    """A model's sentence that passed the check. It is plain text, with names in backticks."""

    text: str
    topic: Topic
    citations: tuple[Citation, ...]  # for a reason, the first is the source's own wording of it
    evidence: tuple[str, ...] = ()  # ids of the evidence, or of the symbols, behind the citations
    section: str = ""  # its heading, in an article


# A model's sentences, by page id. A page that has none keeps the quoting writer's text.
Prose = dict[str, tuple[Statement, ...]]

_ARTICLE = "article:"


def article_id(page_id: str) -> str:
    """Where `Prose` has a page's article: its long text, in sections."""
    return _ARTICLE + page_id


FORMER = "former:"  # stands before the id of a page that is gone, where `Prose` has what was written for it


def page_showing(prose_id: str) -> str:
    return prose_id.removeprefix(_ARTICLE)


@dataclass(frozen=True)
class Page:
    id: str
    kind: str  # names its template
    title: str
    address: str  # relative to the site's root
    summary: str  # plain text, model prose included: what Chroma holds of the page
    sources: tuple[str, ...] = ()  # ids of the evidence and symbols beneath the summary
    content: dict[str, Any] = field(default_factory=dict)  # what its template is given
    section: str = ""  # address of the entry in the navigation that it belongs under
    aliases: tuple[str, ...] = ()  # other addresses that lead to it
    leads_to: str = ""  # the address of a page that says all that it would, and is shown in its place
    paths: tuple[str, ...] = ()  # the files that it is about, where its id does not say
    # What `ask` answers with: a glossary's definitions by term, and the home page's commands by task.
    answers: dict[str, tuple[Citation, ...]] = field(default_factory=dict)


# What a page's content is made of, besides strings, numbers, lists and tables. None of it is markup.
# The first three are structs, which are much quicker to make, because there are millions of them.


class Link(Struct, frozen=True, gc=False):
    text: str
    address: str  # from the site's root, or on the web; empty for a name that leads nowhere
    code: bool = False  # a name in the code, as against words


class HiddenMarkup(Struct, frozen=True, gc=False):
    """The markup of a quoted source, such as backticks: part of the quotation, but not shown."""

    markup: str


class Text(Struct, frozen=True, gc=False):
    parts: tuple[str | Link | HiddenMarkup, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.parts)


@dataclass(frozen=True, slots=True)
class Quote:
    kind: Kind
    ref: str
    text: Text
    source: Text  # where it is from, by whom and when
    # Brief fits in a line, and verbatim keeps its layout.
    # Derived is no quotation: a command that the source defines.
    form: Literal["full", "brief", "verbatim", "derived"] = "full"
    target: str = ""  # the TARGET that it is given as the reason for, so that a reader can retract it


@dataclass(frozen=True, slots=True)
class Box:
    link: Link
    note: str = ""
    emphasised: bool = False
    is_outside: bool = False  # a store or a service, as against code
    rows: tuple[str, ...] = ()  # beneath its name, as the columns of a table


@dataclass(frozen=True, slots=True)
class Diagram:
    title: str
    boxes: tuple[Box, ...]
    arrows: tuple[tuple[int, int], ...]  # positions in `boxes`
    verb: str  # what an arrow says: "uses", "calls", ...
    direction: Literal["TB", "BT", "LR"] = "TB"


@dataclass(frozen=True, slots=True)
class Item:
    """One entry of a list: a file, a symbol, a decision, a step."""

    head: Text
    facts: tuple[Text, ...] = ()  # small print beside the head
    quote: Quote | None = None
    notes: tuple[Text, ...] = ()  # lines beneath the quotation
    folded: tuple[Text, ...] = ()  # a line, and the lines that a click on it shows
    status: str = ""  # a word or two that must not be missed
    anchor: str = ""
    unexplained: str = ""  # a TARGET whose reason a reader is invited to record


@dataclass(frozen=True, slots=True)
class Row:
    cells: tuple[Text, ...]
    anchor: str = ""
    facets: dict[str, str] = field(default_factory=dict)  # what the page's filters choose by
    note: Text = field(default_factory=Text)  # small print beneath the first cell


@dataclass(frozen=True, slots=True)
class ModelSentence:
    """A model's sentence, with the sources that it rests on."""

    text: Text
    sources: tuple[Link, ...]
    quote: Quote | None = None  # the source's own words, to stand beside it


@dataclass(frozen=True, slots=True)
class Element:
    """A piece of the team's own Markdown. Its tag is one of HTML's, and never comes from the text."""

    tag: str
    children: "tuple[Element | Link | str, ...]" = ()
    anchor: str = ""  # of a heading
    start: int = 1  # of a numbered list
