"""Slack's blocks and attachments, written out in the markup that a message's `text` has."""

from html import escape
from typing import Any

from msgspec import Struct

_MENTIONS = {
    "user": ("@", "user_id"),
    "channel": ("#", "channel_id"),
    "broadcast": ("!", "range"),
}
_INLINE = ("rich_text_section", "rich_text_quote", "rich_text_preformatted")
_WITH_WORDS = ("section", "header", "context", "markdown", "rich_text", "rich_text_list", "table")


class _AttachmentField(Struct):
    title: str | None = None
    value: str | float | None = None


class SlackAttachment(Struct):
    title: str | None = None
    pretext: str | None = None
    text: str | None = None
    fallback: str | None = None
    fields: list[_AttachmentField] | None = None
    blocks: list[Any] | None = None
    title_link: str | None = None
    from_url: str | None = None  # of a link's preview, or of a forwarded message
    channel_id: str | None = None  # of a forwarded message
    author_name: str | None = None

    @property
    def words(self) -> str:
        fields = (
            f"{item.title or ''}: {item.value}".removeprefix(": ") for item in self.fields or () if item.value
        )
        parts = (self.pretext, self.title, self.text, *fields, block_text(self.blocks))
        return "\n".join(filter(None, parts)) or self.fallback or ""


def message_text(text: str, blocks: list[Any] | None) -> str:
    """Slack repeats typed rich text in `text`. Beside other blocks, that may be only a notification."""
    is_typed = all(isinstance(block, dict) and block.get("type") == "rich_text" for block in blocks or ())
    if text.strip() and is_typed:
        return text
    shown = block_text(blocks)
    if shown in text:
        return text
    return shown if text.strip() in shown else f"{text}\n{shown}"


def block_text(block: Any) -> str:
    """Buttons, images and whatever is unknown have no words of a person's."""
    if isinstance(block, list):
        return "\n".join(filter(None, map(block_text, block)))
    if not isinstance(block, dict):
        return block if isinstance(block, str) else ""
    kind, text = str(block.get("type")), str(block.get("text") or "")
    if kind in _WITH_WORDS:
        return block_text([block.get(part) for part in ("text", "fields", "elements", "rows")])
    if kind in _INLINE and isinstance(block.get("elements"), list):
        line = "".join(map(block_text, block["elements"]))
        if kind == "rich_text_quote":
            return "&gt; " + line.replace("\n", "\n&gt; ")
        return f"```\n{line}\n```" if kind == "rich_text_preformatted" else line
    if kind in _MENTIONS:
        sign, name = _MENTIONS[kind]
        return f"<{sign}{block.get(name)}>"
    if kind == "link":
        return f"<{block.get('url')}{text and '|' + escape(text, quote=False)}>"
    if kind in ("text", "plain_text", "raw_text"):
        is_code = isinstance(block.get("style"), dict) and block["style"].get("code")
        return escape(f"`{text}`" if is_code else text, quote=False)
    return text if kind == "mrkdwn" else ""
