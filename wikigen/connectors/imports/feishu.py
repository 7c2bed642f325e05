"""Pages of Feishu's and Lark's `im/v1/messages`, saved as the API gave them."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

import msgspec
from msgspec import Struct

from wikigen.connectors.imports.batch import Batch
from wikigen.connectors.threads import Message, Thread, moment

_PLACEHOLDER = re.compile(r"@_(?:user_\d+|all)")
_LINK = re.compile(r"\[([^\[\]\n]{1,300})\]\((https?://[^\s()]{1,2000})\)")
_PARAGRAPH = re.compile(r"<p>([^\n]{0,5000}?)</p>")  # around the lines of a text that was edited
_NAMED_LARK = re.compile(r"(?i)(?<![a-z])lark")
_RECALLED = 2.0**53  # as the time of an edit: no copy of the message is newer


class _Person(Struct):
    id: str | dict[str, str | None] | None = None
    key: str | None = None
    name: str | None = None
    sender_name: str | None = None
    sender_type: str | None = None


class _Body(Struct):
    content: str | dict[str, Any] | None = None


class _FeishuMessage(Struct):
    message_id: str
    root_id: str | None = None
    parent_id: str | None = None
    upper_message_id: str | None = None
    chat_id: str | None = None
    chat_type: str | None = None
    msg_type: str | None = None
    create_time: str | float | None = None
    update_time: str | float | None = None
    deleted: bool | None = None
    message_app_link: str | None = None
    sender: _Person | None = None
    body: _Body | None = None
    mentions: list[_Person] | None = None


class _FeishuElement(Struct):
    tag: str = ""
    text: str | None = None
    href: str | None = None
    user_id: str | None = None
    user_name: str | None = None


class _Post(Struct):
    title: str | None = None
    content: list[list[_FeishuElement]] | None = None


def items_of(record: dict[str, Any]) -> list[Any] | None:
    """The messages of a page, with or without its envelope; None if the record is no page."""
    page = record["data"] if isinstance(record.get("data"), dict) else record
    items = page.get("items") or []
    if isinstance(items, list) and ("has_more" in page or any(map(is_message, items))):
        return items
    return None


def refusal_in(record: dict[str, Any]) -> str | None:
    """The API's own words, if what was saved is an error."""
    is_error = "msg" in record and record.get("code") not in (None, 0, "0")
    return f"{record['code']}, {record['msg']}" if is_error else None


def is_message(record: Any) -> bool:
    return isinstance(record, dict) and "message_id" in record and ("msg_type" in record or "body" in record)


def is_lark(file_name: str, records: Iterable[Any]) -> bool:
    """Only a message's own link tells, and many have none. The file's name is then all that there is."""
    links = (str(record.get("message_app_link") or "") for record in records if is_message(record))
    link = next(filter(None, links), None)
    return ".larksuite.com/" in link if link else bool(_NAMED_LARK.search(file_name))


def learn_names(record: dict[str, Any], batch: Batch) -> None:
    """Senders have no names, but whoever was once mentioned has one."""
    for person in msgspec.convert(record, _FeishuMessage, strict=False).mentions or ():
        if person.name and _identity(person):
            batch.feishu_names[_identity(person)] = person.name


def read_message(record: dict[str, Any], batch: Batch) -> None:
    written = msgspec.convert(record, _FeishuMessage, strict=False)
    chat, sender = written.chat_id or "feishu", written.sender or _Person()
    # A forwarded bundle may come from any chat, a private one too.
    if written.upper_message_id or not batch.admits(
        f"feishu:{chat}", chat, private=written.chat_type == "p2p"
    ):
        return
    text, links = ("", []) if written.deleted else _content(written)
    identity = _identity(sender)
    name = sender.name or sender.sender_name or batch.feishu_names.get(identity)
    host = "applink.larksuite.com" if batch.is_lark else "applink.feishu.cn"
    chat_url = f"https://{host}/client/chat/open?openChatId={quote(chat)}" if written.chat_id else ""
    message = Message(
        id=written.message_id,
        part="messages",
        text=text,
        author=name or (identity and f"Feishu user {identity[-6:]}"),
        time=moment(written.create_time),
        edited=_RECALLED if written.deleted else moment(written.update_time),
        url=written.message_app_link or (chat_url and f"{chat_url}#{quote(written.message_id)}"),
        bot=sender.sender_type in ("app", "bot"),
        links=tuple(links),
    )
    key = written.root_id or written.parent_id or written.message_id
    batch.add(f"feishu:{chat}", Thread("chat", key, chat, messages=(message,)))


def _identity(person: _Person) -> str:
    return (person.id.get("open_id") if isinstance(person.id, dict) else person.id) or ""


def _content(written: _FeishuMessage) -> tuple[str, list[str]]:
    """The text and its links. Images, files and cards have no words of a person's."""
    content = written.body and written.body.content
    if not content or written.msg_type not in ("text", "post", None):
        return "", []
    try:
        parsed = json.loads(content, strict=False) if isinstance(content, str) else content
    except (ValueError, RecursionError) as error:
        raise ValueError(f"the content of {written.message_id} is not JSON") from error
    if not isinstance(parsed, dict):
        raise ValueError(f"the content of {written.message_id} is not an object")
    links: list[str] = []
    text = str(parsed["text"] or "") if "text" in parsed else "\n".join(_paragraphs(parsed, links))
    text = _PARAGRAPH.sub(r"\1\n", text).strip()
    links += [address for _, address in _LINK.findall(text)]
    names = {person.key: person.name for person in written.mentions or ()} | {"@_all": "all"}
    text = _PLACEHOLDER.sub(lambda found: f"@{names.get(found[0]) or 'someone'}", _LINK.sub(r"\1", text))
    return text, links


def _paragraphs(parsed: dict[str, Any], links: list[str]) -> Iterator[str]:
    # A post as it is sent has a table for each language.
    languages = [value for value in parsed.values() if isinstance(value, dict)]
    post = msgspec.convert(languages[0] if languages and "content" not in parsed else parsed, _Post)
    if post.title:
        yield post.title + "\n"
    for elements in post.content or ():
        links += [element.href for element in elements if element.href]
        yield "".join(map(_words, elements))


def _words(element: _FeishuElement) -> str:
    if element.tag == "at":
        is_placeholder = _PLACEHOLDER.fullmatch(element.user_id or "")
        return (
            f"@{element.user_name}"
            if element.user_name
            else is_placeholder[0]
            if is_placeholder
            else "@someone"
        )
    if element.tag == "code_block":
        return f"```\n{element.text or ''}\n```"
    return element.text or element.href or ""
