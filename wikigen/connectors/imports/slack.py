"""A Slack export: lists of channels and users, and a folder for each conversation with a file a day."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, TypeVar
from urllib.parse import quote

import msgspec
from msgspec import Struct

from wikigen.connectors.imports.batch import Batch
from wikigen.connectors.imports.files import ImportFile
from wikigen.connectors.imports.json_stream import records_of
from wikigen.connectors.imports.slack_blocks import SlackAttachment, message_text
from wikigen.connectors.privacy import PRIVATE_CHANNEL
from wikigen.connectors.threads import Message, Thread, moment
from wikigen.errors import UsageError

Record = TypeVar("Record")

_PUBLIC_LIST = "channels.json"
_PRIVATE_LISTS = ("groups.json", "mpims.json", "dms.json")
_USER_LISTS = ("users.json", "org_users.json")
_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
# The other subtypes tell of joins, topics, pins and earlier wordings.
_SPOKEN = (None, "", "thread_broadcast", "reply_broadcast", "file_share", "me_message", "bot_message")
_MARKUP = re.compile(r"<([^<>|\s]{1,2000})(?:\|([^<>\n]{0,2000}))?>")
_ENTITIES = (("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&"))


class _Channel(Struct):
    id: str | None = None
    name: str | None = None
    is_private: bool | None = None


class _Profile(Struct):
    real_name: str | None = None
    display_name: str | None = None


class _SlackUser(Struct):
    id: str
    name: str | None = None
    real_name: str | None = None
    is_bot: bool | None = None
    profile: _Profile | None = None


class _Edit(Struct):
    ts: str | float | None = None


class _SlackMessage(Struct):
    ts: str | float
    thread_ts: str | float | None = None
    subtype: str | None = None
    text: str | None = None
    user: str | None = None
    username: str | None = None
    bot_id: str | None = None
    user_profile: _Profile | None = None
    edited: _Edit | None = None
    attachments: list[SlackAttachment] | None = None
    blocks: list[Any] | None = None


@dataclass
class _Workspace:
    users: dict[str, _SlackUser]
    channel_names: dict[str, str]  # of the public ones, by id

    def name_of(self, user_id: str | None, profile: _Profile | None = None) -> str:
        user = self.users.get(user_id or "") or _SlackUser("")
        profile = user.profile or profile or _Profile()
        return user.real_name or profile.real_name or profile.display_name or user.name or ""

    def private_origin(self, attachment: SlackAttachment) -> str | None:
        """The channel of a forwarded message, unless it is known to be public."""
        return attachment.channel_id if attachment.channel_id not in self.channel_names else None

    def resolved(self, markup: re.Match[str]) -> str:
        target, label = markup[1], markup[2]
        if target.startswith("@"):
            return "@" + (self.name_of(target[1:]) or label or "someone")
        if target.startswith("#"):
            # The label is the channel's name even when the channel is private.
            name = self.channel_names.get(target[1:])
            return f"#{name}" if name else PRIVATE_CHANNEL
        if target.startswith("!"):
            return label or "@" + target[1:].partition("^")[0]
        return (label or target.removeprefix("mailto:")) if ":" in target else markup[0]


def export_roots(files: Sequence[ImportFile]) -> set[PurePosixPath]:
    return {file.path.parent for file in files if file.path.name in (_PUBLIC_LIST, *_PRIVATE_LISTS)}


def is_day(file: ImportFile) -> bool:
    return bool(_DAY.fullmatch(file.path.name))


def is_list(file: ImportFile) -> bool:
    return file.path.name in (_PUBLIC_LIST, *_PRIVATE_LISTS, *_USER_LISTS)


def is_message(record: Any) -> bool:
    return isinstance(record, dict) and "ts" in record and ("text" in record or "type" in record)


def read_export(lists: Sequence[ImportFile], days: Sequence[ImportFile], batch: Batch) -> None:
    """A conversation counts as private unless `channels.json` shows that it is not."""
    users = {
        user.id: user
        for file in lists
        if file.path.name in _USER_LISTS
        for user in _read(file, _SlackUser, batch)
    }
    channels: dict[PurePosixPath, _Channel] = {}
    for file in lists:
        for channel in () if file.path.name in _USER_LISTS else _read(file, _Channel, batch):
            channel.is_private = channel.is_private or file.path.name != _PUBLIC_LIST
            for folder in filter(None, (channel.name, channel.id)):
                if channel.is_private or file.path.parent / folder not in channels:
                    channels[file.path.parent / folder] = channel
    public = {
        item.id: item.name for item in channels.values() if item.id and item.name and not item.is_private
    }
    workspace = _Workspace(users, public)
    for channel in channels.values():
        if channel.is_private and (name := channel.name or channel.id):
            batch.note_private(_source(channel), name, channel.id or name)
    folders: dict[PurePosixPath, list[ImportFile]] = defaultdict(list)
    for file in days:
        folders[file.path.parent].append(file)
    read, latest = [], 0.0
    for path, files in folders.items():
        channel = channels.get(path) or _Channel(is_private=True)
        channel.name = channel.name or path.name
        if batch.admits(
            _source(channel), channel.name, channel.id or channel.name, private=bool(channel.is_private)
        ):
            read.append(_source(channel))
            latest = max(latest, *(_read_day(file, channel, workspace, batch) for file in files))
        elif not channels:
            raise UsageError(
                f"{files[0].shown} is from a Slack export with no channels.json to show that it is public; "
                f"import the whole export, or add --private-channel {channel.name}."
            )
    for source in read:
        batch.coverage[source].until = max(batch.coverage[source].until, latest)


def _read(file: ImportFile, record_type: type[Record], batch: Batch) -> Iterator[Record]:
    for line, record in records_of(file):
        try:
            yield msgspec.convert(record, record_type, strict=False)
        except ValueError as error:
            batch.skip(file.shown, line, error)


def _source(channel: _Channel) -> str:
    return f"slack:{channel.id or channel.name}"


def _read_day(file: ImportFile, channel: _Channel, workspace: _Workspace, batch: Batch) -> float:
    """Returns the time of the last message."""
    source, name, day, latest = _source(channel), channel.name or "", file.path.stem, 0.0
    coverage = batch.coverage[source]
    coverage.parts.add(day)
    for line, record in records_of(file):
        try:
            written = msgspec.convert(record, _SlackMessage, strict=False)
            message = _message(written, day, channel, workspace)
            if not message.text:
                for origin in filter(None, map(workspace.private_origin, written.attachments or ())):
                    batch.note_forwarded(_source(_Channel(origin)))
            latest = max(latest, message.time)
            if written.subtype in _SPOKEN:
                key = _stamp(written.thread_ts or written.ts)
                coverage.messages.add(message.id)
                thread = Thread("chat", key, name, url=_link(channel, key, key), messages=(message,))
                batch.add(source, thread, f"slack:{name}")
        except ValueError as error:
            batch.skip(file.shown, line, error)
    return latest


def _message(written: _SlackMessage, day: str, channel: _Channel, workspace: _Workspace) -> Message:
    text, stamp = message_text(written.text or "", written.blocks), _stamp(written.ts)
    author = workspace.name_of(written.user, written.user_profile) or written.username or ""
    # GitHub's app puts the link to a pull request in an attachment, and people answer below it.
    attachments = written.attachments or []
    marked = " ".join([text, *(f"{item.title or ''} {item.pretext or ''}" for item in attachments)])
    links = [target for target, label in _MARKUP.findall(marked) if label or not text]
    links += [link for item in attachments for link in (item.title_link, item.from_url) if link]
    if not text.strip():
        # The preview of a link has a web page's words, and nobody's here.
        said = [item for item in attachments if item.channel_id or not item.from_url]
        said = [item for item in said if not workspace.private_origin(item)]
        text = "\n\n".join(filter(None, (item.words for item in said)))
        links += [target for target, label in _MARKUP.findall(text) if label]
        author = next((item.author_name for item in said if item.channel_id and item.author_name), author)
    user = workspace.users.get(written.user or "")
    return Message(
        id=stamp,
        part=day,
        text=_unescaped(_MARKUP.sub(workspace.resolved, text)),
        author=author,
        time=moment(stamp),
        edited=moment(written.edited.ts if written.edited else None),
        url=_link(channel, stamp, _stamp(written.thread_ts or written.ts)),
        bot=bool(written.bot_id or (user and user.is_bot))
        or written.subtype == "bot_message"
        or written.user == "USLACKBOT",
        links=tuple(dict.fromkeys(map(_unescaped, links))),
    )


def _stamp(ts: str | float) -> str:
    return ts if isinstance(ts, str) else f"{ts:.6f}"


def _unescaped(text: str) -> str:
    for entity, character in _ENTITIES:
        text = text.replace(entity, character)
    return text


def _link(channel: _Channel, stamp: str, thread: str) -> str:
    """An export does not name its workspace; slack.com finds it for whoever is signed in."""
    place = quote(channel.id or channel.name or "")
    link = f"https://slack.com/archives/{place}/p{stamp.replace('.', '')}"
    return link if stamp == thread else f"{link}?thread_ts={thread}&cid={place}"
