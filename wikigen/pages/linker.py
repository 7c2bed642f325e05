"""Links to everything that the wiki knows, and mined text with its names turned into such links."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache
from urllib.parse import unquote

from wikigen.git.forge import Forge
from wikigen.model import grouped
from wikigen.model.addresses import (
    PART_PAGES,
    commit_address,
    page_address,
    part_address,
    source_address,
    thread_address,
)
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.corpus import Corpus
from wikigen.model.evidence import Decision, Evidence
from wikigen.model.history import COMMIT_ID
from wikigen.model.pages import HiddenMarkup, Link, Outline, Text
from wikigen.storage.cache import content_key
from wikigen.text.resolver import AdrNumbers, Resolver, adr_numbers, looks_like_code
from wikigen.text.rest_roles import is_of_words, role_parts, without_roles
from wikigen.text.sentences import LINE_MARKER

DEEPEST_FOLDER = 30  # in the tree of all files

Part = str | Link | HiddenMarkup

_WEB = re.compile(r"https?://[^\s<>\"'`]+")
_LINE_BREAK = rf"\r?\n(?:{LINE_MARKER.pattern})?+[ \t]*+"  # with the marker of the comment's next line
_WRAP = re.compile(f"({_LINE_BREAK})", re.MULTILINE)
# Every repetition is bounded or cannot start again within itself, so that huge texts take linear time.
_TOKEN = re.compile(
    r"""(?P<fence>^[ \t]{0,8}```[\w+-]{0,20}[ \t]{0,8}$)
    | (?P<open>\[?(?::[a-z:]{2,20}:|(?<![\w$/])\{[a-z:]{2,20}\})?(?P<ticks>`{1,2}))(?P<code>[^`]{1,300})
      (?P<close>(?P=ticks)_{0,2}(?:\](?:\((?:[^\s()]|\([^\s()]{0,80}\)){1,300}\)|\[[^\s\]]{0,80}\])?)?)
    | \[(?P<label>[^\[\]`]{1,200})\]\((?P<target>(?:[^\s()]|\([^\s()]{0,80}\)){1,500})\)
    | \[(?P<named>[^\[\]`]{1,200})\](?:\[(?P<key>[^\[\]]{0,80})\])?(?![(:])
    | (?<![\w*])\*\*(?P<strong>[^\s*][^*]{0,200})\*\*(?![\w*])
    | (?<![\w*])(?P<sign>[*_])(?P<stressed>(?:\*\*)?[^\s*_][^*_\n]{0,100}(?<!\s)(?:\*\*)?)(?P=sign)(?![\w*])
    | \{@(?:code|literal)(?:[ ]?<wrap>|\s)\s{0,40}+
      (?P<literal>(?:[^{}]|\{[^{}]{0,80}\}){1,300}+)\}
    | \{@link(?:plain)?(?:[ ]?<wrap>|\s)\s{0,40}+
      (?P<linked>(?:\([^(){}]{0,200}\)|[^\s{}]){1,300}+)
      (?:[ ]?<wrap>)?+\s{0,40}+(?P<caption>[^{}]{0,200}+)\}
    | (?P<url>https?://(?:\([^\s<>"'`()]{0,80}\)|[^\s<>"'`()]){0,500}
      (?:\([^\s<>"'`()]{0,80}\)|[^\s<>"'`.,;:!?()\]}]))
    | (?<![\w./@-])(?P<adr>ADR[- ]?[0-9]{1,4})\b
    | (?<![\w./@$-])(?![A-Za-z][a-z]*+(?![\w$(]|[./:-]++\w))  # a plain word is no name
      (?P<word>[\w$]{1,80}(?:(?:[./-]|::)[\w$]{1,80}){0,12}(?:\(\))?)(?![\w$])
    """.replace("<wrap>", f"(?-x:{_LINE_BREAK})"),
    re.VERBOSE | re.MULTILINE,
)
_SCHEME = re.compile(r"[\w+.-]+:|\w+$")  # also a bare word: `handlers[name](event)` is no link
_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]\n]{1,200})\]: *<?([^\s<>]+)", re.MULTILINE)
_COMMIT = re.compile(rf"(?=.*\d){COMMIT_ID.pattern}")
_NAME = re.compile(r"[~.@&]?([\w$/.:#-]{1,300})(?:\(.*\))?")


def folder_address(folder: str) -> str:
    """Its place in the tree of all files."""
    return f"{page_address('files')}#in-{content_key('/'.join(folder.split('/')[:DEEPEST_FOLDER]))[:10]}"


def title_of(decision: Decision) -> str:
    return without_roles(decision.title).replace("`", "")


def message_anchor(item: Evidence) -> str:
    """Of one message, on the page of its thread."""
    return f"m-{content_key(item.id)[:8]}"


class Linker:
    def __init__(
        self, corpus: Corpus, outline: Outline, forge: Forge, part_pages: Collection[str] = ()
    ) -> None:
        self._part_pages = part_pages
        self.resolver = Resolver.of(corpus.snapshot, corpus.code, corpus.history.renames)
        # Pages name and quote the same things many times over.
        self.node, self.text = lru_cache(1 << 16)(self._node), lru_cache(1 << 13)(self._text)
        self._references: dict[str, dict[str, str]] = {}
        self._corpus, self._outline, self._forge = corpus, outline, forge
        self.modules = set(outline.modules)
        self._team_pages = set(outline.team_pages)
        self._decisions = {decision.id: decision for decision in corpus.knowledge.decisions}
        self._namesakes = grouped((posixpath.basename(path), path) for path in corpus.snapshot.files)
        self._endings: dict[str, Counter[str]] = {}
        self._adrs = AdrNumbers(
            {one.id: one.numbers for one in self._decisions.values() if one.origin == "adr"}
        )

    def page_of(self, path: str) -> str | None:
        """The written page about a file: its own, or that of the package it is folded into."""
        if path in self.modules:
            return page_address(f"module:{path}")
        if path in self._team_pages:
            return page_address(f"team:{path}")
        if path in self._corpus.code.symbols:
            return page_address(f"package:{posixpath.dirname(path)}")
        return page_address(f"decision:{path}") if path in self._decisions else None

    def file(self, path: str, short: bool = False) -> Link:
        """A link to the file's own page, or else to its source."""
        text = self._short_path(path) if short else path
        if path in self.modules or path in self._decisions or path in self._team_pages:
            return Link(text, self.page_of(path) or "", code=True)
        return Link(text, self.source(path).address, code=True)

    def source(self, path: str, lines: tuple[int, int] | None = None) -> Link:
        address = source_address(path, lines) if path in self._corpus.snapshot.files else ""
        return Link(f"{path}:{lines[0]}" if lines else path, address, code=True)

    def package(self, folder: str) -> Link:
        address = page_address(f"package:{folder}") if folder in self._outline.packages else ""
        return Link(f"{folder or '.'}/", address, code=True)

    def _node(self, node: str) -> Link:
        symbol = self._corpus.code.with_constants.get(node)
        if not symbol or symbol.is_file:
            return self.file(node, short=True)
        return Link(symbol.qualified_name, source_address(symbol.path, (symbol.start, symbol.start)), True)

    def part(self, part: str) -> Link:
        """A route, a table or the like: on its page, or at its declaration where that page is not there."""
        found = self._corpus.code.application.by_id[part]
        if PART_PAGES[found.label.lower()] in self._part_pages:
            return Link(found.name, part_address(part), code=True)
        return Link(found.name, source_address(found.declared.path, (found.declared.start,) * 2), code=True)

    def handler(self, node: str) -> Link:
        """A handler that is named for its route or its method alone is better known by its file."""
        symbol, link = self._corpus.code.symbols[node], self.node(node)
        is_plain = (
            " " in symbol.name
            or symbol.name.isupper()
            or symbol.name in ("default", "handler", "load", "handle")
        )
        return Link(self._short_path(symbol.path), link.address, code=True) if is_plain else link

    def commit(self, commit: str) -> Link:
        is_here = commit in self._corpus.history.commits
        address = commit_address(commit) if is_here else self._forge.commit_url(commit) or ""
        return Link(commit[:SHORT_COMMIT], address, code=True)

    def decision(self, decision: str) -> Link:
        known = self._decisions.get(decision)
        return Link(title_of(known), page_address(f"decision:{decision}")) if known else Link(decision, "")

    def address_of(self, written: str, near: str = "") -> str:
        """Where the name of a commit, file, folder or symbol leads; empty if nowhere, or if in doubt."""
        if not (found := _NAME.fullmatch(written)):
            return ""
        name = found[1]
        if _COMMIT.fullmatch(name):
            commit = self._corpus.history.commit_named(name)
            return commit_address(commit) if commit else ""
        if "/" in name and name.strip("/") and name.rstrip("/") in self._outline.packages:
            return self.package(name.rstrip("/")).address
        nearby = self.resolver.symbols(name, near) if near in self._corpus.code.by_path else []
        nodes = (
            [nearby[0].id]
            if len(nearby) == 1
            else self.resolver.resolve([written if "/" in name else name], near)
        )
        node = nodes[0] if nodes else self.resolver.only_constant(name, near)
        return self.node(node).address if node else ""

    def target_of(self, target: str, near: str) -> str:
        """Where a link in the document `near` leads: to the web or a file of the repository, or nowhere."""
        if _WEB.fullmatch(target):
            return target
        name = unquote(target.partition("#")[0])
        path = posixpath.normpath(posixpath.join("/", posixpath.dirname(near), name)).lstrip("/")
        if path in self._corpus.snapshot.files:
            return self.file(path).address
        return self.package(path).address if name else ""

    def _text(self, text: str, near: str = "", comment: bool = False) -> Text:
        """The text, character for character, in parts. `near` is the file that it stands in or speaks of.

        In a `comment`, the markers at the start of its lines count as markup.
        """
        parts: list[Part] = []
        for part in self._parts(text, near):
            for piece in _without_markers(part, bool(parts)) if comment and isinstance(part, str) else [part]:
                if piece != "":
                    parts.append(piece)
        return Text(tuple(parts))

    def _parts(self, text: str, near: str) -> Iterator[Part]:
        found = [
            (
                mention.start,
                mention.end,
                self._mention(text[mention.start : mention.end], mention.ref, mention.url),
            )
            for mention in self._forge.mentions(text)
        ]
        found += [(token.start(), token.end(), self._token(token, near)) for token in _TOKEN.finditer(text)]
        position = 0
        for start, end, parts in sorted((item for item in found if item[2]), key=lambda item: item[0]):
            if start >= position:
                yield text[position:start]
                yield from parts
                position = end
        yield text[position:]

    def _mention(self, written: str, ref: str, url: str | None) -> list[Part]:
        address = (
            thread_address(ref)
            if ref in self._corpus.knowledge.threads
            else url
            if _WEB.fullmatch(url or "")
            else None
        )
        if not address:
            return []
        if role := re.fullmatch(r"(:\w+:`)(.+)(`)", written):
            return [HiddenMarkup(role[1]), Link(role[2], address), HiddenMarkup(role[3])]
        return [Link(written, address)]

    def _token(self, token: re.Match[str], near: str) -> list[Part]:
        if word := token["word"]:
            is_name = looks_like_code(word) or _COMMIT.fullmatch(word)
            address = self.address_of(word, near) if is_name else ""
            return [Link(word, address, code=True)] if address else []
        if token["code"]:
            return self._code(token["open"], token["code"], token["close"], near)
        if token["label"]:
            address = self.target_of(token["target"], near)
            link: list[Part] = [
                HiddenMarkup("["),
                Link(token["label"], address),
                HiddenMarkup(f"]({token['target']})"),
            ]
            return link if address or not _SCHEME.match(token["target"]) else []
        if token["named"]:
            target = self._definitions(near).get(" ".join((token["key"] or token["named"]).lower().split()))
            if target is None:
                return ["[", *self._parts(token["named"], near), token[0][len(token["named"]) + 1 :]]
            closing = HiddenMarkup(token[0][len(token["named"]) + 1 :])
            return [HiddenMarkup("["), Link(token["named"], self.target_of(target, near)), closing]
        if token["stressed"]:
            return [
                HiddenMarkup(token["sign"]),
                *self._parts(token["stressed"], near),
                HiddenMarkup(token["sign"]),
            ]
        if name := token["linked"]:
            address = name if _WEB.fullmatch(name) else self.address_of(_WRAP.sub(" ", name), near)
            return _inline_tag(token, "caption" if token["caption"] else "linked", address)
        if token["literal"]:
            return _inline_tag(token, "literal", self.address_of(token["literal"], near))
        if token["strong"]:
            return [HiddenMarkup("**"), *self._parts(token["strong"], near), HiddenMarkup("**")]
        if token["adr"]:
            adr = self._adrs.numbered(adr_numbers(token["adr"])[0], near)
            return [Link(token["adr"], self.decision(adr).address)] if adr else []
        return [Link(token["url"], token["url"])] if token["url"] else [HiddenMarkup(token[0])]

    def _code(self, opening: str, code: str, closing: str, near: str) -> list[Part]:
        before = after = ""
        # A bracket is markup only where it has its partner.
        if opening.startswith("[") and "]" not in closing:
            before, opening = "[", opening[1:]
        elif "]" in closing and not opening.startswith("["):
            closing, after = closing[: closing.index("]")], closing[closing.index("]") :]
        is_reference = ":" in opening or "{" in opening or "_" in closing.partition("]")[0]
        name = code
        if is_reference:
            hidden_before, code, hidden_after, name = role_parts(code, opening)
            opening, closing = opening + hidden_before, hidden_after + closing
        if _WEB.fullmatch(name):
            link = Link(code, name, code=not is_reference)
        else:
            is_words = is_of_words(opening) or closing.endswith("_")
            link = Link(code, "" if is_words else self.address_of(name, near), code=not is_words)
        return [before, HiddenMarkup(opening), link, HiddenMarkup(closing), after]

    def _definitions(self, path: str) -> dict[str, str]:
        """Where the reference links of a Markdown file lead."""
        if path not in self._references:
            file = self._corpus.snapshot.files.get(path)
            found = _DEFINITION.findall(file.text) if file and file.role == "doc" else []
            self._references[path] = {key.lower(): target for key, target in found}
        return self._references[path]

    def _short_path(self, path: str) -> str:
        """The shortest ending that no other file has."""
        parts = path.split("/")
        namesakes = self._namesakes.get(parts[-1], ())
        if len(namesakes) <= 1:
            return parts[-1]
        if parts[-1] not in self._endings:
            split = (other.split("/") for other in namesakes)
            self._endings[parts[-1]] = Counter(
                "/".join(other[-length:]) for other in split for length in range(2, len(other) + 1)
            )
        endings = ("/".join(parts[-length:]) for length in range(2, len(parts)))
        unique = (one for one in endings if self._endings[parts[-1]][one] <= 1 and not one.startswith("src/"))
        return next(unique, path)


def _inline_tag(token: re.Match[str], shown: str, address: str) -> list[Part]:
    """Javadoc's or JSDoc's `{@link …}` or `{@code …}`, of which one group is shown. It may be wrapped."""
    text, (start, end) = token.string, token.span(shown)
    words: list[Part] = [
        piece if at % 2 or not piece else Link(piece, address, code=shown != "caption")
        for at, piece in enumerate(_WRAP.split(token[shown]))
    ]
    return [HiddenMarkup(text[token.start() : start]), *words, HiddenMarkup(text[end : token.end()])]


def _without_markers(text: str, continues: bool) -> Iterator[Part]:
    position = 0
    for marker in LINE_MARKER.finditer(text):
        if marker.start() or not continues:
            yield text[position : marker.start()]
            yield HiddenMarkup(marker[0])
            position = marker.end()
    yield text[position:]
