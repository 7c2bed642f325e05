"""What a runner does for a composite action's steps: conditions, outputs and the cache service."""

import glob
import re
import shutil
from pathlib import Path


def filled(text, context):
    """The output of a step that did not set it is empty."""
    return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: _value(found[1], context), str(text))


def is_due(step, context, has_failed):
    condition = step.get("if", "").removeprefix("${{ ").removesuffix(" }}")
    terms = set(filter(None, condition.split(" && ")))
    compared = (re.fullmatch(r"(\S+) == '(\w*)'", term).groups() for term in terms - {"always()"})
    holds = all(_value(name, context) == value for name, value in compared)
    return holds and (not has_failed or "always()" in terms)


def _value(name, context):
    return context.get(name, "") if name.startswith("steps.") else context[name]


class CacheService:
    """As actions/cache: an entry is found by its key's start and its exact paths, and a failure is a miss."""

    def __init__(self, folder):
        self.folder = folder
        self.entries = []  # of a key, the paths, and the folder of its files; the newest is last
        self.fails_to_download = False
        self.is_down = False

    def save(self, options, machine):
        """`machine` holds the workspace `work` and the home folder `home`."""
        patterns = options["path"].split()
        left_out = {machine / "work" / one[1:] for one in patterns if one.startswith("!")}
        places = (machine / re.sub("^work/~", "home", f"work/{one}") for one in patterns)
        found = {Path(one) for place in places for one in glob.glob(str(place), include_hidden=True)}
        archive = self.folder / str(len(self.entries))
        for path in found - left_out:
            copy = archive / path.relative_to(machine)
            copy.parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if path.is_dir() else shutil.copy)(path, copy)
        if archive.exists():
            self.entries.append((options["key"], patterns, archive))

    def restore(self, options, machine):
        """The key that matched, or nothing."""
        for key, patterns, archive in [] if self.is_down else reversed(self.entries):
            if key.startswith(options["restore-keys"]) and patterns == options["path"].split():
                if "lookup-only" in options:
                    return key
                if not self.fails_to_download:
                    shutil.copytree(archive, machine, dirs_exist_ok=True)
                    return key
        return ""

    def files(self):
        return {file.relative_to(one).as_posix() for *_, one in self.entries for file in one.rglob("*")}
