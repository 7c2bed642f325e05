"""The list of all files, as a tree."""

from dataclasses import dataclass, field

from wikigen.model.addresses import page_address, source_address
from wikigen.model.corpus import Corpus, reason_count
from wikigen.model.pages import Link
from wikigen.pages.linker import DEEPEST_FOLDER, folder_address
from wikigen.render.views.output import ViewWriter

FILES_ADDRESS = page_address("files")
_OPEN_UP_TO = 40  # files; a small repository shows all of them at once


@dataclass(slots=True)
class _Folder:
    path: str
    folders: dict[str, "_Folder"] = field(default_factory=dict)
    files: list[tuple[Link, int]] = field(default_factory=list)  # each with its number of marks
    marks: int = 0


def write_file_list(output: ViewWriter, corpus: Corpus) -> None:
    top = _Folder("")
    for path in corpus.snapshot.files:
        *names, name = path.split("/", DEEPEST_FOLDER)
        folder, marks = top, reason_count(corpus.marks.get(path, ()))
        for at, part in enumerate(names):
            folder = folder.folders.setdefault(part, _Folder("/".join(names[: at + 1])))
            folder.marks += marks
        folder.files.append((Link(name, source_address(path)), marks))
    values = {
        "top": top,
        "count": len(corpus.snapshot.files),
        "skipped": {
            why: count
            for why, count in corpus.snapshot.skipped.items()
            if why not in ("excluded", "withheld")
        },
        "withheld": corpus.snapshot.withheld,
        "all_open": len(corpus.snapshot.files) <= _OPEN_UP_TO,
    }
    html = output.cached(
        FILES_ADDRESS, values, lambda: output.render("files", FILES_ADDRESS, anchor=_anchor, **values)
    )
    output.write_page(FILES_ADDRESS, "Files", html)


def _anchor(folder: str) -> str:
    return folder_address(folder).partition("#")[2]
