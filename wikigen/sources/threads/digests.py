"""A thread without its noise, and with the reasons in it found. It depends on no code, so it is cached."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from wikigen.connectors.threads import POST, Anchor, Message, Thread, redacted
from wikigen.git.forge import Forge
from wikigen.model import distinct
from wikigen.model.evidence import References
from wikigen.reasons.passages import opening
from wikigen.sources.references import may_refer, references_in
from wikigen.sources.threads.noise import GAP, argument, says_something, without_comments
from wikigen.sources.threads.remarks import (
    Remark,
    as_answer,
    post_remark,
    replies_to_why,
    reply_remark,
    with_circumstances,
)
from wikigen.text.bots import is_bot
from wikigen.text.content_filter import ContentFilter
from wikigen.text.resolver import possible_names

_MAX_TITLE = 100
_MAX_REMARKS = 60  # of a longer thread, those that explain most and the last few
_LAST_FEW = 10


class Digest(Struct, frozen=True, omit_defaults=True, gc=False):
    thread: Thread  # without its messages
    author: str = ""
    time: float = 0
    by_bot: bool = False
    remarks: tuple[Remark, ...] = ()  # in order; the opening post of a pull request or issue is always there
    closes: tuple[str, ...] = ()
    opening: References = References()  # of the title and the opening post
    references: References = References()  # of all of it


def digest(
    thread: Thread, forge: Forge, content_filter: ContentFilter, boilerplate: Collection[str] = ()
) -> Digest:
    """`forge` says what a bare #12 in this thread means."""
    thread = redacted(thread, content_filter)  # It may have been kept under older rules.
    is_chat = thread.kind == "chat"
    post = next((message for message in thread.messages if message.id == POST), None)
    first = post or (
        thread.messages[0] if is_chat and thread.messages else Message(POST, POST, url=thread.url)
    )
    title = content_filter.clean(thread.title)
    anchors = {message.id: message.anchor for message in thread.messages if message.anchor}
    remarks, said, opened = [], [title], [title]
    exchanges: dict[Anchor | None, list[Message]] = {}
    for message in thread.messages if post or is_chat else (first, *thread.messages):
        anchor = anchors.get(message.reply_to) or message.anchor
        if _by_bot(message) or (
            anchor and (content_filter.withholds(anchor.path) or not content_filter.allows(anchor.path))
        ):
            said += message.links if is_chat else ()  # people answer below a bot's notice of a pull request
            continue
        text = content_filter.clean(argument(message.text, boilerplate if message is post else ()))
        said += [text, *(_links(message) if is_chat else ())]
        if message is first and not is_chat:
            opened = [title, text]
            remarks += (
                [post_remark(message, text, title, thread.kind == "pull_request")] if title or text else []
            )
        elif says_something(text):
            remarks.append(reply_remark(message, text, anchor))
        exchanges.setdefault(anchor, []).append(
            replace(message, text=f"{title}\n{text}" if message is first else text)
        )
    answers = {reply for exchange in exchanges.values() for reply in replies_to_why(exchange)}
    remarks = [as_answer(remark) if remark.message.id in answers else remark for remark in remarks]
    if not title and is_chat and remarks:
        title = _shortened(opening(remarks[0].message.text) or remarks[0].message.text.partition(GAP)[0])
    promised = forge.mentions(f"{title}\n{without_comments(first.text)}") if not _by_bot(first) else []
    closes = (item.ref for item in promised if item.closes and thread.kind == "pull_request")
    return Digest(
        thread=replace(thread, title=title, messages=(), whole_parts=()),
        author=first.author,
        time=first.time,
        by_bot=_by_bot(first),
        remarks=tuple(map(_with_names, _fewer(with_circumstances(remarks, is_chat)))),
        closes=distinct(ref.lower() for ref in (*(thread.closes or ()), *closes)),
        opening=references_in("\n".join(opened), forge),
        references=references_in("\n".join(said), forge, is_chat),
    )


def chat_references(thread: Thread, forge: Forge) -> References:
    """What a chat thread refers to. Most chat is not about the code, and nothing more of it is read."""
    written = (
        thread.title,
        *(part for message in thread.messages for part in (message.text, *_links(message))),
    )
    if not may_refer(" ".join(written)):
        return References()
    texts = [argument(message.text) for message in thread.messages if not _by_bot(message)]
    if not any(texts):
        return References()
    links = [link for message in thread.messages for link in _links(message)]
    return references_in("\n".join([thread.title, *texts, *links]), forge, is_chat=True)


def _links(message: Message) -> tuple[str, ...]:
    return (*message.links, f"`{message.anchor.path}`") if message.anchor else message.links


def _by_bot(message: Message) -> bool:
    return message.bot or is_bot(message.author)


def _with_names(remark: Remark) -> Remark:
    return replace(remark, names=possible_names(remark.message.text))


def _fewer(remarks: list[Remark]) -> tuple[Remark, ...]:
    def merit(index: int) -> tuple[bool, bool, float]:
        remark = remarks[index]
        is_needed = index == 0 or index >= len(remarks) - _LAST_FEW or remark.message.answer
        return is_needed, bool(remark.reason and remark.message.maintainer), remark.strength

    best = sorted(range(len(remarks)), key=merit, reverse=True)[:_MAX_REMARKS]
    return tuple(remarks[index] for index in sorted(best))


def _shortened(text: str) -> str:
    flat = " ".join(text.split())
    if len(flat) <= _MAX_TITLE:
        return flat
    return (flat[:_MAX_TITLE].rpartition(" ")[0] or flat[:_MAX_TITLE]) + "…"
