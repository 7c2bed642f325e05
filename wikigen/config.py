"""Settings: where they come from, and which of them a repository may choose for itself."""

import difflib
import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any, Literal, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from wikigen.errors import UsageError
from wikigen.text.note_tables import WrittenNote, inline_notes, split_notes

MainPage = Literal[
    "start-here", "architecture", "routes", "data-model", "settings", "jobs", "decisions", "glossary",
    "recent-changes", "knowledge-at-risk",
]  # fmt: skip
PROVIDERS = ("openai", "anthropic", "ollama")
_TABLES = ("subsystems", "topics")  # the settings whose keys are the user's own


class RepositorySettings(BaseModel):
    """What a repository may set. None of it names a server to call or a path outside the repository."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    title: str | None = Field(None, description="The wiki's title. Default: the project's name.")
    include: tuple[str, ...] = Field(
        (), description="Gitignore patterns. If given, only these files are read."
    )
    exclude: tuple[str, ...] = Field(
        (),
        description="Gitignore patterns of files that must leave no trace. All lists that are given add up.",
    )
    subsystems: dict[str, tuple[str, ...]] = Field(
        {}, description="A table of subsystem names, each with the gitignore patterns of its members."
    )
    topics: dict[str, tuple[str, ...] | str | Literal[False]] = Field(
        {},
        description="A table of topic names. A list of symbols and gitignore patterns adds the topic, "
        "a string renames it, and `false` hides it.",
    )
    reading_path: tuple[str, ...] = Field((), description="The files or symbols of Start here, in order.")
    hidden_decisions: tuple[str, ...] = Field((), description="Ids of decisions to leave out.")
    hidden_pages: tuple[MainPage, ...] = Field(
        (),
        description="Main pages to turn off: `start-here`, `architecture`, `routes`, `data-model`, "
        "`settings`, `jobs`, `decisions`, `glossary`, `recent-changes`, `knowledge-at-risk`.",
    )
    team_pages: str | None = Field(
        None, description="A folder of the repository whose Markdown joins the wiki."
    )
    tracker: str | None = Field(
        None, description="The address of a ticket, with `{id}` for its number or key."
    )
    tracker_keys: tuple[str, ...] = Field(
        (),
        description="Prefixes of the tracker's keys, as `PAY` in `PAY-12`. Without any, `#12` is its ticket.",
    )
    language: str = Field("English", max_length=40, description="The language of model prose.")
    style: str = Field("", max_length=2000, description="Style notes for the model.")

    @field_validator("topics", mode="before")
    @classmethod
    def _topic_values(cls, value: object) -> object:
        for name, each in value.items() if isinstance(value, dict) else ():
            if each is not False and not isinstance(each, str | list | tuple):
                raise ValueError(f"the topic `{name}` must be given a list, a new name or false")
        return value

    @field_validator("tracker")
    @classmethod
    def _link_pattern(cls, value: str | None) -> str | None:
        if value is not None and not (re.fullmatch(r"https?://[^\s<>\"']+", value) and "{id}" in value):
            raise ValueError("must be an http(s) address that contains {id}")
        return value


class Settings(RepositorySettings):
    """Adds what only flags, the environment and `--config` may set."""

    path: str | None = Field(None, description="The one folder of a monorepo to describe.")
    imports: tuple[Path, ...] = Field((), description="Exported discussions to import (`--import`).")
    private_channels: tuple[str, ...] = Field((), description="Private channels that may be imported.")
    allow_secret_files: tuple[str, ...] = Field(
        (), description="Gitignore patterns of withheld files to publish, redacted (`--allow-secret-file`)."
    )
    github: str | None = Field(None, description="`OWNER/NAME` on GitHub. Default: from the remote.")
    github_url: str | None = Field(None, description="The address of a GitHub Enterprise Server.")
    gitlab: str | None = Field(None, description="`GROUP/NAME` on GitLab. Default: from the remote.")
    gitlab_url: str | None = Field(None, description="The address of the GitLab that `GITLAB_TOKEN` is for.")
    llm: str | None = Field(None, description="`PROVIDER:MODEL`, with `openai`, `anthropic` or `ollama`.")
    llm_url: str | None = Field(None, description="The address of the model's server.")
    llm_budget: int | None = Field(None, ge=0, description="The most tokens that one build may spend.")
    llm_window: int | None = Field(None, ge=1024, description="The model's context window, in tokens.")
    llm_parallel: int = Field(4, ge=1, le=64, description="How many calls to the model run side by side.")
    llm_timeout: float = Field(120, gt=0, description="Seconds to wait for one reply of the model.")
    llm_retry: bool = Field(False, description="Ask again where a kept reply of the model could not be read.")
    neo4j: str | None = Field(None, description="The address of a Neo4j server to hold the graph.")
    neo4j_database: str | None = Field(None, description="Its database. Default: the user's home database.")
    neo4j_wiki: str | None = Field(None, description="This wiki's name in Neo4j. Default: from the remote.")
    chroma: str | None = Field(None, description="The address of a Chroma server to hold the vectors.")
    embedder: str | None = Field(
        None, description="A sentence-transformers model, a folder that holds a model, or `none`."
    )
    endpoint: str | None = Field(None, description="The address of `wikigen serve`, if not the site's own.")
    site_builder: Literal["mkdocs", "zensical"] = Field(
        "mkdocs", description="What builds the theme: `mkdocs`, or `zensical`, which needs that extra."
    )
    templates: Path | None = Field(None, description="A folder of templates that override wikigen's.")
    kept: Path | None = Field(None, description="Where to keep discussions and prose. Default: `DIR/kept`.")

    @field_validator("path", "team_pages")
    @classmethod
    def _inside_repository(cls, value: str | None) -> str | None:
        folder = PurePosixPath(value or ".")
        if folder.is_absolute() or ".." in folder.parts:
            raise ValueError("must be a folder inside the repository, given from its root")
        return str(folder) if folder.parts else None

    @field_validator("github")
    @classmethod
    def _owner_and_name(cls, value: str | None) -> str | None:
        if value is not None and not re.fullmatch(r"[\w.-]+/[\w.-]+", value):
            raise ValueError("must be OWNER/NAME")
        return value

    @field_validator("gitlab")
    @classmethod
    def _groups_and_name(cls, value: str | None) -> str | None:
        if value is not None and not re.fullmatch(r"\w[\w.-]*(/\.?\w[\w.-]*)+", value):
            raise ValueError("must be GROUP/NAME, with any subgroups between them")
        return value

    @field_validator("llm")
    @classmethod
    def _provider_and_model(cls, value: str | None) -> str | None:
        if value is not None and not re.fullmatch(rf"({'|'.join(PROVIDERS)}):.+", value):
            raise ValueError(f"must be PROVIDER:MODEL, where PROVIDER is one of {', '.join(PROVIDERS)}")
        return value

    @field_validator("github_url", "gitlab_url", "llm_url", "chroma", "endpoint")
    @classmethod
    def _web_address(cls, value: str | None) -> str | None:
        if value is not None and not re.fullmatch(r"https?://[^\s/@]+(/\S*)?", value):
            raise ValueError("must be an http(s) address without a user name or password")
        return value and value.rstrip("/")

    @field_validator("neo4j")
    @classmethod
    def _bolt_address(cls, value: str | None) -> str | None:
        if value is not None and not re.fullmatch(r"(bolt|neo4j)(\+s|\+ssc)?://[^\s/@]+/?", value):
            raise ValueError(
                "must look like bolt://HOST:7687, with credentials in NEO4J_USERNAME and NEO4J_PASSWORD"
            )
        return value


class BuildSettings(Settings):
    """The settings from all their origins."""

    exclude_lists: tuple[tuple[str, ...], ...] = ()  # They stay apart so that none can undo another with `!`.
    warnings: tuple[str, ...] = ()
    notes: tuple[WrittenNote, ...] = ()
    files: tuple[str, ...] = ()  # the repository's settings files, the one that steers first

    @property
    def possible_files(self) -> list[str]:
        """One part of a monorepo may steer its own wiki."""
        folders = [f"{self.path}/", ""] if self.path else [""]
        return [folder + name for folder in folders for name in ("wikigen.toml", "pyproject.toml")]


def user_settings(flags: Mapping[str, Any], config: Path | None = None) -> BuildSettings:
    """Flags over `WIKIGEN_*` variables over the `--config` file. A flag that is None was not given."""
    given = {key: value for key, value in flags.items() if value is not None}
    table, notes = _config_file(config) if config else ({}, [])
    unread = f"{config}: its notes were ignored, because a note needs a commit; put them in wikigen.toml."
    return _combined(
        [
            _stray_excludes(notes),
            _layer(table, str(config), (unread,) if notes else ()),
            _layer(_environment(), "the WIKIGEN_* variables"),
            _layer(given, "the options"),
        ]
    )


def with_repository_files(user: BuildSettings, files: Mapping[str, str]) -> BuildSettings:
    """The first of the repository's files fills in what the user left open. All add to `exclude`."""
    layers: list[BuildSettings] = []
    notes: list[WrittenNote] = []
    for name, text in files.items():
        table, own_notes = _table_and_notes(name, text)
        notes += own_notes
        if layers:
            excluded = _layer({key: table[key] for key in ("exclude", *_TABLES) if key in table}, name)
            layers.append(
                BuildSettings.model_validate(excluded.model_dump(include={"exclude_lists", "warnings"}))
            )
            continue
        ignored = sorted(set(table) & set(Settings.model_fields) - set(RepositorySettings.model_fields))
        warnings = tuple(
            f"{name}: `{key}` was ignored, because a repository may not set it; use a flag or --config"
            for key in ignored
        )
        layers.append(
            _layer({key: value for key, value in table.items() if key not in ignored}, name, warnings)
        )
    combined = _combined([*layers, _stray_excludes(notes), user])
    return combined.model_copy(update={"notes": tuple(notes), "files": tuple(files)})


def notes_in(name: str, text: str) -> list[WrittenNote]:
    """Whatever is wrong with the rest of the file, as something may have been in an earlier commit."""
    with suppress(UsageError):
        return _table_and_notes(name, text)[1]
    return [*split_notes(name, text)[1], WrittenNote(name, (1, 1), fault="the file is not valid TOML")]


def _table_and_notes(name: str, text: str) -> tuple[dict[str, Any], list[WrittenNote]]:
    rest, notes = split_notes(name, text)
    table = _table(name, rest)
    return table, [*inline_notes(name, rest, table.pop("notes", [])), *notes]


def _stray_excludes(notes: Sequence[WrittenNote]) -> BuildSettings:
    """In TOML, a line that is added at the end of a file belongs to the note above it."""
    strays = [note for note in notes if note.excludes]
    warnings = [
        f"{note.place}: `exclude` stands in a note and was read as the setting; move it above the notes."
        for note in strays
    ]
    return BuildSettings.model_validate(
        {"exclude_lists": [note.excludes for note in strays], "warnings": warnings}
    )


def _layer(values: Mapping[str, Any], origin: str, warnings: tuple[str, ...] = ()) -> BuildSettings:
    settings = _validated(values, origin)
    chosen = _chosen(settings)
    lists = [settings.exclude]
    # In TOML, a line that is added at the end of a file belongs to the table above it.
    entries = [(table, name) for table in _TABLES for name in chosen.get(table, ())]
    for table, name in entries:
        if name.lower() not in ("exclude", "excludes"):
            continue
        patterns = chosen[table].pop(name) or ()
        lists.append((patterns,) if isinstance(patterns, str) else patterns)
        warnings += (
            f"{origin}: `{name}` stands under [{table}] and was read as the setting `exclude`; "
            "move it above that line.",
        )
    return BuildSettings(**chosen, exclude_lists=tuple(filter(None, lists)), warnings=warnings)


def _combined(layers: Sequence[BuildSettings]) -> BuildSettings:
    """The last layer that sets a value wins, but for the lists of `exclude`, which add up."""
    values = {key: value for layer in layers for key, value in _chosen(layer).items()}
    lists = tuple(patterns for layer in layers for patterns in layer.exclude_lists)
    values["exclude"] = tuple(pattern for patterns in lists for pattern in patterns)
    values["warnings"] = tuple(warning for layer in layers for warning in layer.warnings)
    return BuildSettings.model_validate(values | {"exclude_lists": lists})


def _chosen(settings: Settings) -> dict[str, Any]:
    return settings.model_dump(exclude_unset=True)


def _config_file(config: Path) -> tuple[dict[str, Any], list[WrittenNote]]:
    from wikigen.text.decoding import decode

    try:
        text = decode(config.read_bytes())
    except OSError as error:
        raise UsageError(f"Cannot read --config {config}: {error.strerror}.") from error
    if text is None:
        raise UsageError(f"{config} is not text; save it as UTF-8.")
    table, notes = _table_and_notes(str(config), text)
    # Paths in a file are meant from where the file is.
    for key in ("templates", "kept"):
        if isinstance(table.get(key), str):
            table[key] = config.parent / table[key]
    if isinstance(table.get("imports"), list):
        table["imports"] = [config.parent / str(path) for path in table["imports"]]
    return table, notes


def _table(name: str, text: str) -> dict[str, Any]:
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"{name} is not valid TOML ({error}); correct it and run again.") from error
    if "tool" in document or name.endswith("pyproject.toml"):
        tools = document.get("tool")
        table = tools.get("wikigen", {}) if isinstance(tools, dict) else {}
        if not isinstance(table, dict):
            raise UsageError(f"{name}: `tool.wikigen` must be a table.")
        above = document.get("exclude") if not name.endswith("pyproject.toml") else None
        if isinstance(above, list) and isinstance(table.get("exclude", []), list):
            table["exclude"] = table.get("exclude", []) + above
        document = table
    return {key.replace("-", "_"): value for key, value in document.items()}


def _environment() -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, field in Settings.model_fields.items():
        if value := os.environ.get(f"WIKIGEN_{key.upper()}"):
            is_list = get_origin(field.annotation) is tuple
            values[key] = [part.strip() for part in value.split(",") if part.strip()] if is_list else value
    return values


def _validated(values: Mapping[str, Any], origin: str) -> Settings:
    for key in values:
        if key not in Settings.model_fields:
            nearest = difflib.get_close_matches(key, Settings.model_fields, n=1, cutoff=0)[0]
            raise UsageError(f"Unknown setting `{key}` in {origin}; did you mean `{nearest}`?")
    try:
        return Settings(**values)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = problem["msg"].removeprefix("Value error, ").replace("valid tuple", "list")
        # The value is left out, and so is the chained error that shows it: it may hold a password.
        raise UsageError(
            f"Wrong setting `{problem['loc'][0]}` in {origin}: {cause[0].lower()}{cause[1:]}."
        ) from None
