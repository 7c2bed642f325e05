"""Where each line of a merged notebook came from. Git's own diff would hold the output."""

from difflib import SequenceMatcher

from wikigen.git.repository import Repository
from wikigen.history.changed_files import Change
from wikigen.history.edit_scripts import Do, Script, Step
from wikigen.history.text_diff import text_lines


def notebook_merge_script(repository: Repository, change: Change) -> list[Step] | None:
    """None if any version cannot be read."""
    merged = text_lines(repository, change.path, change.blob) if change.blob else None
    if merged is None:
        return None
    sources: dict[int, tuple[int, int]] = {}
    for parent, side in enumerate(change.before):
        lines = text_lines(repository, *side) if side else []
        if lines is None:
            return None
        for old, new, count in SequenceMatcher(None, lines, merged).get_matching_blocks():
            for step in range(count):
                sources.setdefault(new + step, (parent, old + step))
    script = Script()
    for line in range(len(merged)):
        script.add(Do.KEEP if line in sources else Do.ADD, *sources.get(line, ()))
    return script.steps
