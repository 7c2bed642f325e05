"""Notebooks: their cells are read on the file's own lines, and their output is never read."""

import json

from tests.code.support import check, read
from tests.history import support as history
from tests.support.repos import Repo
from wikigen.text.notebooks import cell_line, cells_of, notebook_text

REASON = "We drop December from the sample because the warehouse was closed for stocktaking."


def code(text, output=""):
    outputs = [{"output_type": "stream", "source": ["zebrafish"], "text": output.splitlines(True)}]
    return {"cell_type": "code", "outputs": outputs if output else [], "source": text.splitlines(True)}


def markdown(text):
    return {"cell_type": "markdown", "source": text.splitlines(True)}


def notebook(*cells, indent=1, **metadata):
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}, indent=indent).encode()


def line_of(text, fragment):
    [number] = [number for number, line in enumerate(text.split("\n"), 1) if fragment in line]
    return number


def test_each_line_of_a_cell_keeps_its_number():
    source = notebook(markdown("# Title\n\nProse"), code('a = "é"\n# %% [raw]\nb = {1}', "x\n" * 9)).decode()
    text = notebook_text(source)
    assert [line_of(text, each) for each in ("Prose", "b = ")] == [
        line_of(source, e) for e in ("Prose", "b = ")
    ]
    assert [(cell.language, cell.text) for cell in cells_of(text)] == [
        ("markdown", "# Title\n\nProse"),
        ("python", 'a = "é"\n# %% [raw] \nb = {1}'),
    ]
    assert [cell_line(line) for line in ('  "a = \\"b\\"\\n",', '"image/png": "iVBOR"')] == ['a = "b"', ""]


def test_odd_notebooks():
    def cells(source):
        return [(cell.language, cell.text) for cell in cells_of(notebook_text(source))]

    packed = notebook({"cell_type": "code", "source": "a\nb"}, code("%%bash\nls"), code(""), indent=None)
    assert cells(packed.decode()) == [("python", "a\nb"), ("bash", "%%bash\nls")]
    assert cells(notebook(code("x <- 1"), kernelspec={"language": "R"}).decode()) == [("r", "x <- 1")]
    assert cells('{"worksheets": [{"cells": [{"cell_type": "code", "input": ["a"]}]}]}') == [("python", "a")]
    pasted = notebook(markdown(f"![](data:image/png;base64,{'QUJD' * 20})")).decode()
    assert cells(pasted) == [("markdown", "![](data:image/png;base64,…)")]
    assert cells('{"cells": [3, {"source": [1]}, {"source": "\\ud800"}]}') == [("raw", "?")]
    assert cells("[]") == cells("") == []
    assert notebook_text('{"cells": [\n<<<<<<< HEAD') is None


def test_code_cells_link_to_the_repository():
    cells = [
        markdown("Don't (parse) this"),
        code("%matplotlib inline\n!pip install \\\n  x\nfrom clean import drop\ndrop?"),
        code("%%time\ndef report():\n    files = !ls\n    return (drop(1)\n        % 2)"),
        code("%%sql\nSELECT 1"),
    ]
    source = notebook(*cells).decode()
    graph = read({"clean.py": "def drop(x): ...", "clean.ipynb": "#" + notebook_text(source)})
    check(graph, "CALLS", "report -> drop")
    assert graph.symbols["clean.ipynb::report"].start == line_of(source, "def report")


def test_lines_keep_their_commits_when_output_moves_them(tmp_path):
    repo = Repo(tmp_path / "lab")

    def write(message, load, fit, output=""):
        return repo.commit(message, {"a.ipynb": notebook(code(load, output), markdown("Between"), code(fit))})

    write("Start", "rows = load()", "model = fit(rows)")
    write("Run it", "rows = load()", "model = fit(rows)", "zebrafish\n" * 300)
    repo.git("checkout", "-qb", "side")
    write("Plot", "rows = load()", "model = fit(rows)\nplot(model)", "zebrafish\n" * 300)
    repo.git("checkout", "-q", "main")
    write("Sort", "rows = load()\nrows.sort()", "model = fit(rows)", "zebrafish\n")
    repo.merge("side", "Merge")
    found = history.read(repo)
    pasts = [found.past("a.ipynb", each) for each in ("load()", "fit(", "plot(", "sort(")]
    assert pasts == [["Start"], ["Start"], ["Plot"], ["Sort"]]
    assert sum(run.end - run.start + 1 for run in found.history.lineage["a.ipynb"]) == 5
    assert "zebrafish" not in repr(found.history) and "+rows.sort()" in repr(found.history)


def test_the_commit_that_mends_a_notebook_is_not_its_author(tmp_path):
    repo, whole = Repo(tmp_path / "lab"), notebook(code("rows = load()", "zebrafish"))
    repo.commit("Start", {"a.ipynb": whole[:-1]})
    assert history.read(repo).snapshot.files == {}
    repo.commit("Mend", {"a.ipynb": whole})
    found = history.read(repo)
    assert "Mend" not in found.past("a.ipynb", "load()") and "zebrafish" not in repr(found.history)


def test_a_wiki_has_the_reasons_and_none_of_the_output(tmp_path):
    repo = Repo(tmp_path / "lab")
    source = notebook(
        markdown(f"# Sales\n\n{REASON}"),
        code('sample = without("December")\npassword = "h7Kq2mZx9Lp4"', "zebrafish\n" * 5),
        markdown("The curve is flat because the sensor saturates above forty degrees."),
        code("# Seeded because the report must be the same in every run.\nseed(1)"),
    )
    repo.commit("Add the analysis", {"sales.ipynb": source})
    wiki = repo.build()

    def why(fragment):
        return repr(wiki.why(f"sales.ipynb:{line_of(source.decode(), fragment)}"))

    assert "stocktaking" in repr(wiki.ask("Why do we drop December from the sample?"))
    assert "stocktaking" in why("without(")
    assert "in every run" in why("seed(1)") and "saturates" not in why("seed(1)")
    stored = b"".join(file.read_bytes() for file in repo.wiki.rglob("*") if file.is_file())
    assert b"stocktaking" in stored and b"wg-folded" in stored
    assert b"zebrafish" not in stored and b"h7Kq2mZx9Lp4" not in stored
