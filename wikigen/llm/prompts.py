"""Prompts, from the templates in `prompts/`, and the JSON schemas of their replies."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

from jinja2 import FileSystemLoader, StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from wikigen import resources
from wikigen.config import Settings
from wikigen.errors import UsageError
from wikigen.llm.prompt_sources import PromptSource
from wikigen.llm.providers.messages import Prompt
from wikigen.model.pages import Topic
from wikigen.storage.cache import content_key

_PAGE_TEMPLATES = ("system", "page", "second_look", "outline", "section")


def record_schema(**properties: Any) -> dict[str, Any]:
    """An object as the providers' strict modes want it."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def sentences_schema(topics: Sequence[str], most: int, sources: int) -> dict[str, Any]:
    """The lists are bounded because a small model otherwise repeats itself until its reply is cut off."""
    sentence = record_schema(
        text={"type": "string"},
        evidence={"type": "array", "items": {"type": "integer"}, "maxItems": min(max(sources, 1), 4)},
        topic={"type": "string", "enum": list(topics)},
    )
    return {"type": "array", "items": sentence, "maxItems": most}


def topics_of(kind: str) -> tuple[Topic, ...]:
    return get_args(Topic) if kind == "decision" else ("summary", "reason")


def verdicts_schema(count: int) -> dict[str, Any]:
    verdict = record_schema(
        sentence={"type": "integer"},
        # The quotations come first, so that the model has read the lines by the time that it decides.
        quotes={"type": "array", "items": {"type": "string"}, "maxItems": 4},
        supported={"type": "boolean"},
    )
    return record_schema(verdicts={"type": "array", "items": verdict, "maxItems": count})


def choice_schema(key: str, choices: Sequence[str]) -> dict[str, Any]:
    return record_schema(**{key: {"type": "string", "enum": list(choices)}})


class Prompts:
    def __init__(self, settings: Settings) -> None:
        folders = [folder / "prompts" for folder in (settings.templates, resources.TEMPLATES) if folder]
        self._settings = settings
        self._folders = folders
        self._templates = SandboxedEnvironment(
            loader=FileSystemLoader(folders, encoding="utf-8-sig"),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.filters |= {"numbered": _numbered, "indented": _indented}

    @property
    def version(self) -> str:
        """Changes with all that goes into a page's prompts besides its evidence."""
        texts = [self._file(name).read_bytes() for name in _PAGE_TEMPLATES]
        return content_key(texts, self._settings.language, self._settings.style)

    def digest(self, *templates: str) -> str:
        return content_key([self._file(name).read_bytes() for name in templates])

    def make(self, template: str, purpose: str, schema: dict[str, Any], **values: Any) -> Prompt:
        values |= {"purpose": purpose, "language": self._settings.language, "style": self._settings.style}
        return Prompt(purpose, self._render("system", values), self._render(template, values), schema)

    def _render(self, name: str, values: dict[str, Any]) -> str:
        try:
            text = self._templates.get_template(f"{name}.txt").render(values)
        except (TemplateError, UnicodeDecodeError) as error:
            raise UsageError(f"The template {self._file(name)} is broken ({error}); correct it.") from error
        return text.strip().encode(errors="replace").decode()

    def _file(self, name: str) -> Path:
        return next(file for folder in self._folders if (file := folder / f"{name}.txt").is_file())


def _indented(text: str) -> str:
    """No line of mined text starts at the margin, so none can pass for a number or for an instruction."""
    return "\n".join(f"  {line}".rstrip() for line in text.splitlines())


def _numbered(sources: dict[int, PromptSource]) -> str:
    return "\n\n".join(f"[{n}] {source.heading}\n{_indented(source.text)}" for n, source in sources.items())
