"""Reading one file's reasons without a repository."""

import textwrap

from wikigen.git.forge import Forge
from wikigen.git.roles import role_of
from wikigen.model.files import SourceFile
from wikigen.sources.files import read_file


def read(path, text, among_adrs=False):
    """Also checks that each piece of evidence stands where it says, and holds its reason."""
    text = textwrap.dedent(text).lstrip("\n")
    reading = read_file(SourceFile(path, "", text, role_of(path)), None, among_adrs, Forge())
    for item in reading.evidence:
        assert item.text in "\n".join(text.split("\n")[item.lines[0] - 1 : item.lines[1]])
        assert item.reason in item.text
    return reading
