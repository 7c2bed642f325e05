"""What the project says a setting is for."""

import re
from collections.abc import Mapping

from wikigen.code.application.environment import VARIABLE
from wikigen.code.link.program import Unit
from wikigen.model.application import Location
from wikigen.model.files import Snapshot
from wikigen.text.sentences import blank_markers, sentences

_MAX_LENGTH = 240
_MIN_WORDS = 3
_NAME = rf"[`*]*(?P<name>{VARIABLE.pattern})[`*]*"
# A line that opens with markup goes on with a sentence that is unfinished, unless it begins a block.
_WRAPPED = r"(?:\n[^\n.#|`*-].*|(?<![.!?])\n(?!```|[*-]+\s|\*\*[^*\n]+(?::|\*\*:))(?:[`*-]|\.[BI] ).*)*"
# A row of a table, an item of a list, a heading with its paragraph, or an entry of a manual page.
_DOCUMENTED = [
    re.compile(rf"^\|? *{_NAME} *\|(?P<cells>.+)$", re.MULTILINE),
    re.compile(rf"^ *[-*] +{_NAME} *[:–—-] +(?P<text>.+(?:\n +(?![-*+] |```|\d+\. )\S.*)*)", re.MULTILINE),
    re.compile(rf"^(?:#+|\.B) +{_NAME}\n+(?P<text>[A-Z].+{_WRAPPED})", re.MULTILINE),
]
_DECORATION = re.compile(r"^[\s/*|]*(?:[-=]{4,})?|\*/\s*$", re.MULTILINE)
_DISABLED = re.compile(rf"^\s*{VARIABLE.pattern} =(?: .*)?$", re.MULTILINE)
_VALUE = re.compile(r"^\s*`[^`]*`\s*$")  # a cell that holds a default
_ROFF = re.compile(r"\\(?:f[BIRP]|&|(?=-))|(?<=\n)\.[BI] ")
_DOCUMENT = re.compile(r"\.(mdx?|[1-8])$")
_HISTORY = re.compile(r"change|release|history|news", re.IGNORECASE)


class Descriptions:
    def __init__(self, documented: Mapping[str, str], units: list[Unit]) -> None:
        self._documented, self._units = documented, {unit.path: unit for unit in units}

    def of(self, name: str, stated: str, places: list[Location]) -> str:
        """A manual says it best. A comment counts only on the line that declares the setting."""
        texts = (self._documented.get(name, ""), stated, self._comment(places[0]))
        text = " ".join(next((each for each in texts if len(each.split()) >= _MIN_WORDS), "").split())
        if len(text) <= _MAX_LENGTH:
            return text
        ends = [each.end for each in sentences(text) if each.end <= _MAX_LENGTH]
        return text[: ends[-1]] if ends else text[:_MAX_LENGTH].rpartition(" ")[0] + "…"

    def _comment(self, place: Location) -> str:
        unit = self._units.get(place.path)
        for remark in unit.facts.remarks if unit else ():
            # A comment on a whole function or block is about more than the setting.
            if remark.covers[0] == place.start and remark.covers[1] <= place.end + 1 and not remark.is_doc:
                # An empty line parts it from the comments on other things.
                own = re.split(r"\n\s*\n", remark.text.strip())[-1]
                # An assignment that is commented out is no prose, and may hold a password.
                parts = _DISABLED.split(_DECORATION.sub("", blank_markers(own)))
                return parts[-1].strip() or parts[0]
        return ""


def documented_settings(snapshot: Snapshot) -> dict[str, str]:
    """What the manuals say of each name that may be a setting's."""
    found: dict[str, str] = {}
    for path, file in snapshot.files.items():
        if _DOCUMENT.search(path) and file.role != "test" and not _HISTORY.search(path):
            for each in (match for pattern in _DOCUMENTED for match in pattern.finditer(file.text)):
                cells = [_VALUE.sub("", cell) for cell in each.groupdict().get("cells", "").split("|")]
                text = each.groupdict().get("text") or max(cells, key=lambda cell: len(cell.split()))
                found.setdefault(each["name"], _ROFF.sub("", text).strip())
    return found
