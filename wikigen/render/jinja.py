"""The Jinja environment: wikigen's templates, with the user's overrides in front."""

import difflib
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import jinja2

from wikigen import resources
from wikigen.config import Settings
from wikigen.errors import UsageError
from wikigen.text.decoding import decode


class _Overrides(jinja2.BaseLoader):
    """The user's templates, in whatever encoding their editor saved them."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, None]:
        file = self._folder.joinpath(*jinja2.loaders.split_template_path(template))
        if not file.is_file():
            raise jinja2.TemplateNotFound(template)
        text = decode(file.read_bytes())
        if text is None:
            raise UsageError(f"The template {file} is not text; correct it or remove it.")
        return text, str(file), None


def check_overrides(settings: Settings) -> list[str]:
    """Warn of a file whose name just misses one of wikigen's. Any other may be there to be included."""
    if not settings.templates:
        return []
    own = jinja2.FileSystemLoader(resources.TEMPLATES).list_templates()
    return [
        f"The template `{name}` overrides nothing; did you mean `{nearest}`?"
        for name in jinja2.FileSystemLoader(settings.templates).list_templates()
        if name not in own
        for nearest in difflib.get_close_matches(name, own, n=1, cutoff=0.78)
    ]


def template_environment(
    settings: Settings, finalize: Callable[..., Any] | None = None
) -> jinja2.Environment:
    """An override reaches the template that it replaces as `wikigen/NAME`. Values are escaped as HTML."""
    own = jinja2.FileSystemLoader(resources.TEMPLATES)
    overrides = [_Overrides(settings.templates)] if settings.templates else []
    return jinja2.Environment(
        loader=jinja2.ChoiceLoader([*overrides, own, jinja2.PrefixLoader({"wikigen": own})]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=finalize,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def overrides_version(settings: Settings) -> str:
    return resources.digest_of(settings.templates) if settings.templates else ""


@contextmanager
def blaming_overrides(settings: Settings) -> Iterator[None]:
    """A failure inside one of the user's templates is wrong input, and is told with its place."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [
            frame
            for frame in frames
            if settings.templates and frame.filename.startswith(str(settings.templates))
        ]
        if not own or isinstance(error, UsageError):
            raise
        place = f"{own[-1].filename}, line {own[-1].lineno}"
        cause = error.message if isinstance(error, jinja2.TemplateError) else error
        raise UsageError(f"The template {place} failed ({cause}); correct it or remove it.") from error
