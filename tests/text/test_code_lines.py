import pytest

from wikigen.text.code_lines import without_line_comments


@pytest.mark.parametrize(
    ("path", "code", "left"),
    [
        ("a.py", "share = total // 100  #rounded", "share = total // 100  "),
        ("a.pyi", "HALF = SIZE // 2", "HALF = SIZE // 2"),
        ("a.py", 'wait("order # 1", 30)  # seconds', 'wait("order # 1", 30)  '),
        ("a.rb", "#\nLIMIT = 5 # rows", "\nLIMIT = 5 "),
        ("a.rs", "/// At most 3.\n#[retry(3)]", "\n#[retry(3)]"),
        ("a.yml", "url: https://example.com/#top", "url: https://example.com/#top"),
    ],
)
def test_comments_go_and_code_stays(path, code, left):
    assert without_line_comments(code, path) == left
