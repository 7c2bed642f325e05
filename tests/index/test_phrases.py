"""Where a remembered text stands, in Python and in its twin for the browser."""

import json
import shutil
import subprocess

import pytest

from tests.support.repos import ROOT
from wikigen.index.phrases import PATTERNS, Phrase

CASES = [
    ("# " * 24 + "x", "#\n" * 60, 0),
    ("* " * 24 + "x", " *\n" * 60, 0),
    ("\\n " * 24 + "x", "\\n " * 60, 0),
    ('" ' * 24 + "x", '" ' * 90, 0),
    ("a # # b", "a\n# # b", 1),
    ("a \\n \\n 1", "a \\n \\n 1", 1),
    ("seat is taken", "# seat is\n# taken", 1),
    ("seat is taken", 'f("seat is "\n  "taken")', 1),
]


@pytest.mark.parametrize(("text", "source", "count"), CASES)
def test_signs_that_a_gap_may_take_too_are_matched_in_good_time(text, source, count):
    assert len(list(Phrase(text).full_matches(source))) == count


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_the_browser_agrees():
    script = f"""
        globalThis.window = globalThis;
        {(ROOT / "site/assets/search-phrases.js").read_text()}
        const settings = {json.dumps({"patterns": PATTERNS, "common": ""})};
        const count = ([text, source]) => new wikigen.Phrase(text, settings).fullMatches(source).length;
        console.log(JSON.stringify({json.dumps(CASES)}.map(count)));
    """
    done = subprocess.run(["node"], input=script, capture_output=True, text=True, timeout=60, check=True)
    assert json.loads(done.stdout) == [count for *_, count in CASES]
