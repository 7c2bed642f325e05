"""READMEs, manuals, design documents and FAQs, by section."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from wikigen.model.evidence import Evidence
from wikigen.model.files import SourceFile
from wikigen.model.kinds import Kind
from wikigen.reasons.passages import lead, opening, read_reason
from wikigen.sources.markup import plain, shortened, slug
from wikigen.sources.sections import Section, front_matter, split_at_labels, syntax_of, unfenced

_PIECE = 3000  # characters; a long section holds several topics, and is found by none of them
_MANUAL_RELEVANCE = 0.6
_LATER_PIECE = 0.9  # lowers the relevance of a section's later pieces, since the main reason comes first
_ANSWER_STRENGTH = 0.8
_DECISION_STRENGTH = 0.55

_PLAIN_DOCUMENT = re.compile(
    r"(?:^|/)(?:README|FAQ|DESIGN|HACKING|NOTES|ARCHITECTURE|INTERNALS|CONTRIBUTING|CHANGES|CHANGELOG|HISTORY"
    r"|NEWS)"
    r"(?:\.txt)?$",
    re.IGNORECASE,
)
_FORMALITY = re.compile(
    r"(?:^|/)(?:licen[sc]e|copying|notice|authors|contributors|code[_-]of[_-]conduct)\b[^/]*$"
    r"|(?:issue|pull_request|merge_request)_template|(?:^|/)(?:requirements|robots)[^/]*\.txt$",
    re.IGNORECASE,
)
_DESIGN = re.compile(
    r"(?<![a-z])(?:design|rationale|decisions?|architecture|philosophy|principles|internals|trade-?offs"
    r"|rfcs?|proposals?)(?![a-z])|设计|架构",
    re.IGNORECASE,
)
_EXPLANATORY = re.compile(r"(?<![a-z])(?:faq|why|style|explanation)(?![a-z])", re.IGNORECASE)
_ABOUT_PROJECT = re.compile(r"faq|readme|develop|hacking|contributing|deprecat|upgrad|migrat", re.IGNORECASE)
_ASKS_WHY = re.compile(r"^(?:\d[\d.]* |Q: ?)?(?:why|how come)\b|为什么|为何", re.IGNORECASE)
_GIVES_REASONS = re.compile(
    r"\b(?:rationale|motivation|reasoning|reasons?|justification|trade-?offs?|drawbacks)\b|动机|原因|理由",
    re.IGNORECASE,
)
_GENERIC_TITLE = re.compile(
    r"(?:\d[\d.]* )?(?:overview|introduction|summary|background|context|design|architecture|notes?|why\W*"
    r"|rationale|motivation|goals?|non-goals|examples?|conclusions?|usage|details|implementation|drawbacks)$",
    re.IGNORECASE,
)
_PROJECT = r"(?:it|this|(?:the|this)[ ](?:project|library|tool|package|crate|app|program))"
_GIVEN_NAME = r"""(?:["“'‘][^"”'’]+|that)"""
# "Call" mostly speaks of code, so the name after it must stand out: by quotes, or by a capital where the
# word before it has none. A doubtful heading is kept, since losing a decision is the worse mistake.
_ON_THE_NAME = re.compile(
    rf"""(?ix) (?:\d[\d.]*[ ]|Q:[ ]?)? (?:
      (?:why|how[ ]come) (?:[ ]is[ ]{_PROJECT}|[ ]{_PROJECT}(?:[ ]is|['’]s))[ ]
        (?:named[ ]\S+|called[ ]{_GIVEN_NAME}|(?-i:called[ ][A-Z])\S*)
    | why[ ]is[ ](\S+)[ ](?:called|named)[ ]\W?\1
    | why[ ](?:did[ ]you[ ])?(?:name[ ]{_PROJECT}[ ](?!\w+ly\b)\S+
        |(?:call|name)[ ](?:{_PROJECT}[ ]{_GIVEN_NAME}|(?-i:{_PROJECT}[ ][A-Z])\S*))
    | (?:why|about|behind|what['’]s[ ](?:in|with|up[ ]with)
        |(?:the[ ])?(?:origin|meaning|story)[ ](?:of|behind))
        [ ](?:the|this|that|a)[ ](?:project['’s]*[ ])?name(?:[ ]\S+)?
    | (?:where|what)[ ](?:does|did)[ ]the[ ]name[ ](?:\S+[ ])?(?:come[ ]from|mean|stand[ ]for)
    | how[ ]did[ ].{{1,40}}[ ]get[ ]its[ ]name | etymology | name[ ]origin
    )\W*"""
)
_QUESTION = re.compile(r".{8,}[?？]$")


def is_document(file: SourceFile) -> bool:
    if _FORMALITY.search(file.path):
        return False
    if _PLAIN_DOCUMENT.search(file.path):
        return True
    if file.role == "test":  # other documents among tests are their input
        return posixpath.basename(file.path).lower().startswith("readme")
    return syntax_of(file.path) != "text" or (file.role == "doc" and file.path.endswith(".txt"))


def document_title(file: SourceFile, sections: Sequence[Section]) -> str:
    declared = re.search(r"^title *[:=] *(.+)", front_matter(file.text), re.MULTILINE)
    if declared:
        return shortened(plain(declared[1].strip().strip("\"'")))
    headed = [section for section in sections if section.title]
    if headed and all(section.level >= headed[0].level for section in headed):
        # A site generator may supply the title. The page then opens with prose, and its headings are parts.
        is_one_of_several = headed[0].level > 1 and any(one.level == headed[0].level for one in headed[1:])
        if not (is_one_of_several and not sections[0].title and opening(sections[0].body)):
            return shortened(headed[0].title)
    return posixpath.basename(file.path)


def asks_why(heading: str) -> bool:
    return bool(_ASKS_WHY.search(heading))


def tells_of_the_name(heading: str) -> bool:
    """Whether the section says where the project's name comes from."""
    return bool(_ON_THE_NAME.fullmatch(heading))


def read_document(file: SourceFile, sections: Sequence[Section]) -> Iterator[Evidence]:
    title = document_title(file, sections)
    is_design = bool(_DESIGN.search(f"{file.path} {title}"))
    is_about_project = bool(_ABOUT_PROJECT.search(file.path))
    for section in split_at_labels(sections, _QUESTION):
        argues = is_design or bool(_DESIGN.search(" ".join((*section.trail, section.title))))
        answers = bool(asks_why(section.title) or _GIVES_REASONS.search(section.title))
        explains = argues or _EXPLANATORY.search(f"{file.path} {title} {section.title}")
        for index, evidence in enumerate(
            section_evidence(file.path, "design" if explains else "doc", title, section)
        ):
            if answers and index == 0:
                evidence = as_answer(evidence)
            decides = (argues or answers) and evidence.strength >= _DECISION_STRENGTH
            headline = _headline(title, section) if decides else ""
            relevance = 1.0 if argues or is_about_project else _MANUAL_RELEVANCE
            yield replace(evidence, headline=headline, relevance=relevance * (_LATER_PIECE if index else 1.0))


def section_evidence(path: str, kind: Kind, title: str, section: Section) -> Iterator[Evidence]:
    """One piece of evidence for the section, or several if it is long. `title` is the document's."""
    full_title = title if section.title in ("", title) else shortened(f"{title}: {section.title}")
    for start, text in _pieces(path, section):
        if opening(text) or "|" in text:
            lines = (start, start + text.count("\n"))
            name = f"{path}#{slug(section.title) or 'top'}"
            reason, strength, _, passages = read_reason(text, "document")
            yield Evidence(
                name, kind, path, full_title, text, reason, strength, lines=lines, passages=passages
            )


def as_answer(evidence: Evidence) -> Evidence:
    """Treat the text as a reason however it is worded, for use under a heading that promises one."""
    reason = evidence.reason or lead(evidence.text)
    strength = 1 - (1 - evidence.strength) * (1 - _ANSWER_STRENGTH)
    return replace(evidence, reason=reason, strength=round(strength, 3)) if reason else evidence


def _headline(title: str, section: Section) -> str:
    names = [name for name in (*section.trail, section.title) if name and not _GENERIC_TITLE.match(name)]
    return names[-1] if names else title


def _pieces(path: str, section: Section) -> Iterator[tuple[int, str]]:
    """Cut between paragraphs, and never inside a block of code."""
    if len(section.body) <= _PIECE:
        yield section.start, section.body
        return
    lines = section.body.split("\n")
    outside = set(unfenced(lines, syntax_of(path)))
    first = size = 0
    for index, line in enumerate(lines):
        opens_paragraph = index in outside and not lines[index - 1].strip() and line[:1].isalpha()
        if size > _PIECE * 2 // 3 and opens_paragraph:
            yield section.start + first, "\n".join(lines[first:index]).rstrip()
            first, size = index, 0
        size += len(line)
    yield section.start + first, "\n".join(lines[first:])
