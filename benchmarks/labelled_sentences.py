"""Files of labelled sentences, read into what the check is given in a build."""

import json
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from wikigen.code.build_graph import read_code
from wikigen.config import user_settings
from wikigen.git.roles import role_of
from wikigen.git.snapshot import read_snapshot
from wikigen.graph.memory import MemoryGraph
from wikigen.llm.prompt_sources import PromptSource, names_of
from wikigen.llm.verify.relations import CodeFacts
from wikigen.model.code import CodeGraph
from wikigen.model.evidence import Evidence
from wikigen.model.files import Snapshot
from wikigen.model.kinds import Kind
from wikigen.pipeline.build import open_job
from wikigen.pipeline.progress import Progress
from wikigen.storage.cache import Cache
from wikigen.text.content_filter import ContentFilter
from wikigen.text.decoding import decode

Row = dict[str, Any]

_SHAPES = ({"repo", "source", "sentence", "supported"}, {"text", "evidence", "supported"})
_CODE_LABEL = re.compile(
    r"(?:\w+|from) (\S+) in (\S+)|(?:top level of|file|from) ([^\s,]+).*|(\S+) imports and uses .*"
)


@dataclass(frozen=True)
class LabelledSentence:
    id: str
    text: str
    label: str  # "supported", or the kind of its fault
    sources: tuple[PromptSource, ...]
    checkout: Path
    page: str  # Neighbours from one page share a second look.


def read_rows(file: Path, *shapes: set[str]) -> list[Row]:
    if not file.is_file():
        sys.exit(f"There is no file {file}.")
    rows = []
    for number, line in enumerate((decode(file.read_bytes()) or "").split("\n"), 1):
        try:
            rows += [json.loads(line)] if line.strip() else []
        except ValueError as error:
            sys.exit(f"{file}:{number} is not JSON ({error}).")
        if rows and not (isinstance(rows[-1], dict) and any(rows[-1].keys() >= shape for shape in shapes)):
            fields = "; or ".join(", ".join(sorted(shape)) for shape in shapes)
            sys.exit(f"{file}:{number} needs the fields {fields}.")
    return rows


def read_sentences(file: Path, checkouts: Path, repo: str | None) -> list[LabelledSentence]:
    """`repo` is the repository of the rows that name none."""
    sentences = []
    for number, row in enumerate(read_rows(file, *_SHAPES), 1):
        clone, key = _clone(row.get("repo") or repo, checkouts), str(row.get("id", number))
        addresses = row["source"] if isinstance(row.get("source"), list) else [row.get("source")]
        sources = [_by_address(one, clone) for one in addresses if one] or map(_as_shown, row["evidence"])
        label = "supported" if row["supported"] else row.get("fault") or "other"
        if row["supported"] and row.get("true") is False:
            label = "untrue"
        text = row.get("sentence") or row["text"]
        sentences.append(LabelledSentence(key, text, label, tuple(sources), clone, row.get("page", key)))
    return sentences


@cache
def facts_of(checkout: Path) -> CodeFacts:
    snapshot, code = _read(checkout)
    return CodeFacts.of(snapshot, code, MemoryGraph([], [*code.edges, *code.overrides]))


@cache
def _read(checkout: Path) -> tuple[Snapshot, CodeGraph]:
    with (
        tempfile.TemporaryDirectory() as folder,
        open_job(str(checkout), Path(folder) / "wiki", None, user_settings({}), Progress()) as job,
        Cache(job.folder.cache) as store,
    ):
        snapshot = job.collect_warnings(read_snapshot(job.repository, ContentFilter(), store))
        return snapshot, job.collect_warnings(read_code(snapshot, store))


def _clone(repo: str | None, checkouts: Path) -> Path:
    if not repo:
        sys.exit("A row names no repository; give --repo OWNER/NAME.")
    places = [checkouts / name for name in (repo.replace("/", "+"), repo, repo.rpartition("/")[2])]
    clone = next((place for place in places if place.is_dir()), None)
    return clone or sys.exit(f"No clone of {repo}; put one at {places[0]}.")


def _by_address(source: Row, clone: Path) -> PromptSource:
    ref = source["ref"]
    if source["type"] == "commit":
        return _source("commit", f"commit {ref[:8]}", _git(clone, "log", "-1", "--format=%B", ref))
    first, last = source["lines"]
    lines = _git(clone, "show", f"{source.get('commit', 'HEAD')}:{ref}").split("\n")[first - 1 : last]
    if role_of(ref) == "doc":
        return _source("doc", f"from {ref}", "\n".join(lines), ref)
    # In a build, a sentence on a method may name its class, though the lines do not.
    symbols = _read(clone)[1].symbols.values()
    around = [one.id for one in symbols if one.path == ref and one.start <= last and first <= one.end]
    return _source("code", f"from {ref}", "\n".join(lines), ref, *around)


def _as_shown(evidence: Row) -> PromptSource:
    """A source as it stood in a prompt. Its label tells what kind it is."""
    label, text = evidence["label"], evidence["text"]
    if label.startswith("about "):
        return PromptSource(label, text)
    if code := _CODE_LABEL.fullmatch(label):
        return _source("code", label, text, f"{code[2]}::{code[1]}" if code[1] else code[3] or code[4])
    return _source("commit", label, text)


def _source(kind: Kind, label: str, text: str, *about: str) -> PromptSource:
    return PromptSource(label, text, Evidence(label, kind, label, "", text), names_of(about))


def _git(clone: Path, *arguments: str) -> str:
    done = subprocess.run(["git", "-C", clone, *arguments], capture_output=True)
    if done.returncode:
        sys.exit(f"{clone}: {done.stderr.decode(errors='replace').strip()}")
    return decode(done.stdout) or ""
