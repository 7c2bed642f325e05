"""Who wrote some lines of a file, and when."""

from bisect import bisect_left
from typing import NamedTuple

from wikigen.model.history import History


class Credit(NamedTuple):
    author: str | None = None
    date: str | None = None


def credit_for(history: History, path: str, first_line: int, text: str) -> Credit:
    """An author only if nobody else wrote or reworded any line of the text, and a date only if one fits."""
    runs, lines = history.lineage.get(path, ()), text.split("\n")
    commits: set[str] = set()
    for place in range(bisect_left(runs, first_line, key=lambda run: run.end), len(runs)):
        run = runs[place]
        if run.start >= first_line + len(lines):
            break
        if any(map(str.isalnum, "".join(lines[max(run.start - first_line, 0) : run.end - first_line + 1]))):
            if run.older or not all(commit in history.commits for commit in run.commits):
                return Credit()
            commits.update(run.commits)
    authors = {history.commits[commit].author for commit in commits}
    dates = {history.commits[commit].date for commit in commits}
    return Credit(authors.pop() if len(authors) == 1 else None, dates.pop() if len(dates) == 1 else None)
