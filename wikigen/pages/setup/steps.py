"""The steps that a guide gives: its blocks of code, and the commands in its sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from wikigen.model.files import SourceFile
from wikigen.pages.quotes import FileExcerpt
from wikigen.pages.setup.instructions import ListItem, instructions, list_items
from wikigen.pages.setup.shell import PROMPT, Command, Purpose, Shell
from wikigen.sources.sections import Section, markdown_blocks, syntax_of
from wikigen.text.sentences import sentences

Task = Literal["install", "run", "test", "use"]

_MOST_BLOCKS = 100  # in one section; more than that is a reference, and no procedure
_LONGEST_LEAD = 240  # characters
_ASCIIDOC_LISTING = re.compile(r"(?ms)^(?:-{4,}|```\w*)\n(.*?)\n(?:-{4,}|```)")
_INDENTED = re.compile(r"(?<=\n\n)(?:(?: {2,}|\t)\S[^\n]*(?:\n+|\Z))+")
_RST_BLOCK = re.compile(
    r"(?m)^(?P<margin> *)(?:\.\. (?:code|code-block|sourcecode):: *(?P<language>\S*)|(?!\.\. )\S.*::|::) *\n"
    r"(?: +:\w+:.*\n)*\n+(?=(?P<indent>(?P=margin)[ \t]+)\S)"
    r"(?P<code>(?:(?P=indent).*(?:\n+|\Z))+)"
)
_INLINE = re.compile(r"`+([^`\n]{3,120})`+")
_RST_INLINE = re.compile(r"``([^`\n]{3,120})``")
_SHELLS = ("", "sh", "bash", "shell", "console", "zsh", "text", "txt", "none", "shell-session", "terminal")
_SETTINGS = ("env", "dotenv", "ini", "toml", "yaml", "yml", "sql", "properties")
_FORBIDS = re.compile(
    r"(?<!you )\b(?:do not|don['’]t|never|avoid|must not|should not|shouldn['’]t|no need to|no longer)\W+"
    r"(?:\w+ ){0,3}?(?:run|us|call|invok|typ|execut|install|do\b)|\byou (?:do not|don['’]t) need to run"
)
_FORBIDS_NEXT = re.compile(r"\b(?:instead of|rather than|not|never|avoid|unlike)\W*(?:\w+ing\W*)?$")
_FORBIDS_LAST = re.compile(
    r"\W*(?:\w+ ){0,2}?(?:(?:is|will|does|should|must|can) ?not|\w+n['’]t|no longer|fails?|breaks?"
    r"|is (?:deprecated|broken|unsupported))\b"
)
_CONDITIONAL = re.compile(r"\W*(?:if|optionally|alternatively|or|note|when|in case)\b", re.IGNORECASE)
_TELLS_TO_TYPE = re.compile(r"(?:(?:then |now )?(?:run|execute|type) )?`+", re.IGNORECASE)
_MENU = re.compile(r"(?:[ \t]*#.*\n[ \t]*[^#\s].*(?:\n+|\Z)){3,}")
_ANOTHER_WAY = re.compile(
    r"\W*(?:alternatively|or\b|optional|if you(?: would|['’]d)? (?:prefer|rather|don['’]t|do not)"
    r"|(?:(?:on|for) )?(?:mac|macos|os ?x|windows)\W*$)|.*\binstead\W*$",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class SetupStep:
    passage: FileExcerpt
    title: str = ""  # of its section, or a remark on where it is from
    lead: str = ""  # the guide's sentence that brings it in
    commands: tuple[Command, ...] = ()
    derived: str = ""  # what to type, where the passage only defines or implies it
    missing: tuple[str, ...] = ()  # its commands that name a script or target that is not defined
    is_inline: bool = False
    whole: FileExcerpt | None = None  # the block, where this is a part of one
    omitted: int = 0  # lines of its block
    is_prose: bool = False  # The guide gives no command for it.
    is_alternative: bool = False  # to the step before it

    @property
    def typed(self) -> str:
        """Its lines without prompts, comments and output."""
        if self.derived or self.is_prose:
            return self.derived
        lines = re.sub(r" *\\\n\s*", " ", self.passage.text).split("\n")
        if any(map(PROMPT.match, lines)):
            lines = [line[found.end() :] for line in lines if (found := PROMPT.match(line))]
        bare = (re.split(r"(?:^|\s)#", line)[0].strip() for line in lines)
        return "\n".join(line for line in bare if line and not re.match(r"\w+://", line))

    def first_choice(self) -> "SetupStep":
        """Some blocks list what can be typed, each under its comment, and are not to be run whole."""
        is_menu = _MENU.fullmatch(self.passage.text) and len(self.commands) > 2
        purposes = [one.purpose for one in self.commands]
        is_choice = is_menu and (purposes[0] == "test" or (purposes[0] == "install" and "aside" in purposes))
        if not is_choice or "run" in purposes:
            return self
        second = next((one.line for one in self.commands if one.line > self.commands[0].line), None)
        if second is None:
            return self
        first = self.split(second)[0]
        return replace(first, omitted=self.passage.text.count("\n") - first.passage.text.count("\n"))

    def does(self, *purposes: Purpose) -> bool:
        return any(one.purpose in purposes and one.words not in self.missing for one in self.commands)

    def split(self, line: int) -> "tuple[SetupStep, SetupStep]":
        """Before and from a line of its block. A comment stays with the command beneath it."""
        lines = self.passage.text.split("\n")
        while line > 1 and lines[line - 1].lstrip().startswith("#"):
            line -= 1

        def part(first: int, after: int, lead: str) -> SetupStep:
            text = "\n".join(lines[first:after]).rstrip()
            own = tuple(c._replace(line=c.line - first) for c in self.commands if first <= c.line < after)
            return replace(
                self,
                passage=replace(self.passage, line=self.passage.line + first, text=text),
                lead=lead,
                commands=own,
                missing=tuple(one.words for one in own if one.words in self.missing),
                whole=self.whole or self.passage,
            )

        return part(0, line, self.lead), part(line, len(lines), "")


def read_steps(shell: Shell, file: SourceFile, section: Section) -> list[SetupStep]:
    """In order, without those that the guide warns against."""
    body, blocks = section.body, list(islice(_blocks(file.path, section.body), _MOST_BLOCKS))
    inline = _RST_INLINE if syntax_of(file.path) == "rst" else _INLINE
    prose = body
    for _, start, end in blocks:
        prose = prose[:start] + re.sub(r"[^\n]", " ", prose[start:end]) + prose[end:]
    places = [(start, end, language, False) for language, start, end in blocks]
    places += [(*found.span(1), "", True) for found in inline.finditer(prose)]
    typed = {one.words for _, start, end in blocks for one in shell.commands(body[start:end])}
    steps: dict[int, SetupStep] = {}
    items, is_elsewhere = list_items(body, prose), False

    def excerpt(start: int, end: int) -> FileExcerpt:
        line, text = section.start + body.count("\n", 0, start), body[start:end].rstrip()
        return FileExcerpt("doc" if file.role == "doc" else "code", file.path, line, text, file.path)

    for start, end, language, is_inline in sorted(places):
        if language not in (*_SHELLS, *_SETTINGS):
            continue
        text = body[start:end].rstrip()
        commands = tuple(shell.commands(text)) if language in _SHELLS else ()
        lead = _item_lead(prose, items, start, end) if is_inline else _lead(body, prose, start, blocks)
        if is_inline:
            is_listed = bool(lead) or any(_TELLS_TO_TYPE.fullmatch(prose, one.start, start) for one in items)
            known = (
                one for one in commands if (one.is_recognised if is_listed else one.purpose != "unknown")
            )
            is_new = any(one.words not in typed for one in known)
            if not is_new or not _is_advised(prose, start, end, bool(blocks), text):
                continue
        elif _FORBIDS.search(lead.lower()):
            continue
        missing = []
        for command in commands:
            is_elsewhere = is_elsewhere or shell.enters_folder(command)
            if not is_elsewhere and shell.lacks(command):
                missing.append(command.words)
        shown = lead if len(lead) <= _LONGEST_LEAD else ""
        step = SetupStep(excerpt(start, end), section.title, shown, commands, "", tuple(missing), is_inline)
        is_second = is_inline and re.search(
            r"`\W* (?:or|OR)\b[^`.]{0,30}`+$", prose[max(start - 60, 0) : start]
        )
        steps[start] = replace(step, is_alternative=bool(is_second or _ANOTHER_WAY.match(lead)))
    for start, end in instructions(prose, items, list(steps)) if steps else ():
        steps[start] = SetupStep(excerpt(start, end), section.title, is_prose=True)
    return [steps[start].first_choice() for start in sorted(steps)]


def _item_lead(prose: str, items: list[ListItem], start: int, end: int) -> str:
    """The words that bring in a command which ends an item of a list, or is an item of its own."""
    around = [item for item in items if item.start <= start < item.after]
    if not around or start >= around[-1].end or prose[end : around[-1].end].strip("`. \n"):
        return ""
    own = prose[around[-1].start : start].rstrip("`")
    if not own.strip():
        return prose[around[-2].start : around[-2].end] if around[1:] else ""
    return own.strip() if own.rstrip().endswith(":") else ""


def _is_advised(prose: str, start: int, end: int, has_blocks: bool, text: str) -> bool:
    """Whether the sentence around a command tells the reader to type it."""
    before = re.split(r"[.!?;]\s|\n\s*\n|\n\s*(?:[-*]|\d+\.) ", prose[max(start - 300, 0) : start])[-1]
    before = " ".join(before.lower().split()).rstrip("`")
    if _FORBIDS_NEXT.search(before) or _FORBIDS_LAST.match(prose[end : end + 80].lower()):
        return False
    # "Do not run `a`, use `b`" forbids only the first.
    if _FORBIDS.search(re.split(r"[,:—] (?:but |instead,? |please )?(?:use|run)\b", before)[-1]):
        return False
    # Beside blocks, a lone word is the name of a tool, and a condition is a digression.
    return not has_blocks or (" " in text and not _CONDITIONAL.match(before))


def _lead(body: str, prose: str, start: int, blocks: list[tuple[str, int, int]]) -> str:
    after = max((end for _, _, end in blocks if end <= start), default=0)
    before = re.sub(r"(?m)^[ \t]*(?:```|~~~|\.\. |-{4}).*", "", prose[after:start]).rstrip()
    paragraph = re.split(r"\n\s*\n", before)[-1].lstrip()
    # An item of a list brings in only a block that is indented beneath it.
    if re.match(r"[-*+] ", paragraph.rpartition("\n")[2]) and not body[start : start + 1].isspace():
        return ""
    found = sentences(paragraph)
    last = paragraph[found[-1].start : found[-1].end] if found else ""
    # reStructuredText opens a block with two colons.
    return re.sub(r"(?::\s+)?::$", ":", last).lstrip(":")


def _blocks(path: str, body: str) -> Iterator[tuple[str, int, int]]:
    """The language and the place of each block of code."""
    syntax = syntax_of(path)
    if syntax == "rst":
        for found in _RST_BLOCK.finditer(body):
            yield (found["language"] or "").lower(), *found.span("code")
        return
    starts = [0, *(found.end() for found in re.finditer("\n", body)), len(body) + 1]
    fenced = [
        (
            "".join(block.info.lower().split()[:1]).removesuffix("code"),
            starts[block.first + 1],
            starts[min(block.first + 1 + length, len(starts) - 1)] - 1,
        )
        for block in (markdown_blocks(body) if syntax == "markdown" else ())
        if block.type == "fence"
        and (length := len(block.content.rstrip().split("\n")))
        and block.content.strip()
        # What stands in a quotation is a tip, and its marks would pass for prompts.
        and not body[starts[block.first] :].lstrip().startswith(">")
    ]
    fenced += [("", *block.span(1)) for block in _ASCIIDOC_LISTING.finditer(body) if syntax == "asciidoc"]
    yield from fenced
    for block in _INDENTED.finditer("\n\n" + body):
        is_fenced = any(start < block.end() and block.start() - 2 < end + 8 for _, start, end in fenced)
        if is_fenced or (fenced and not PROMPT.match(block[0])):
            continue
        # Text that goes on with an item of a list is indented too.
        if re.match(r"(?: {4,}|\t)[ \t]*(?![-*] |[A-Z][a-z]* )[\w$.#>%]", block[0]):
            yield "", block.start() - 2, block.end() - 2
