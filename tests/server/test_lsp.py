"""`wikigen lsp`, with Neovim as its client, and what its hovers hold."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.support.needs import unavailable
from tests.support.repos import ROOT, cli, command, environment
from tests.support.sample import PAUSE_REASON, RETRY, shop
from wikigen.errors import WikigenError
from wikigen.server.hover import BufferReasons

BUILT = RETRY.format(pause=2.5).lstrip()
HOSTILE = "We wait because the provider bans ![x](https://evil.example/x) <b>clients</b> that [retry](a:b)."

# It runs after the set-up that docs/editor.md gives.
SESSION = """
local function hover(line)
  local position = {textDocument = {uri = vim.uri_from_bufnr(0)}, position = {line = line - 1, character = 0}}
  local _, reply = next(vim.lsp.buf_request_sync(0, "textDocument/hover", position, 120000))
  assert(not (reply.error or reply.err), vim.inspect(reply))
  return reply.result and reply.result.contents.value or ""
end
local function popup()
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    if vim.api.nvim_win_get_config(window).relative ~= "" then
      return table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), " ")
    end
  end
end
vim.cmd("edit shop/retry.py")
assert(vim.wait(120000, function() return next((vim.lsp.get_clients or vim.lsp.get_active_clients)()) end))
local seen = {saved = hover(5), unexplained = hover(3)}
vim.api.nvim_buf_set_lines(0, 0, 0, true, {"# \\f", "import os"})
vim.api.nvim_buf_set_lines(0, 4, 4, true, {"LIMIT = 9"})
seen.shifted, seen.new = hover(8), hover(5)
vim.api.nvim_win_set_cursor(0, {8, 0})
vim.lsp.buf.hover()
assert(vim.wait(120000, popup))
seen.popup = popup()
vim.fn.writefile({vim.fn.json_encode(seen)}, os.getenv("SEEN"))
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = shop(tmp_path_factory.mktemp("editor") / "my shop")
    project.wiki = project.path / ".wikigen"
    project.commit("Add a plan", {"private/retry.py": BUILT})
    project.build(exclude=["private/"])
    return project


def test_neovim_shows_the_reason_in_an_unsaved_buffer(project, tmp_path):
    nvim = shutil.which("nvim") or unavailable("Neovim is not installed")
    [setup] = re.findall(r"```lua\n(.*?)```", (ROOT / "docs/editor.md").read_text(), re.DOTALL)
    words = ", ".join(map(json.dumps, command("lsp")))
    (tmp_path / "session.lua").write_text(setup.replace('"wikigen", "lsp"', words) + SESSION)
    homes = {f"XDG_{name}_HOME": str(tmp_path) for name in ("CACHE", "CONFIG", "DATA", "STATE")}
    done = subprocess.run(
        [nvim, "--headless", "--clean", "-n", "-c", f"luafile {tmp_path}/session.lua", "-c", "qall!"],
        cwd=project.path,
        env=environment(SEEN=str(tmp_path / "seen.json"), **homes),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert (tmp_path / "seen.json").exists(), done.stderr
    seen = json.loads((tmp_path / "seen.json").read_text())
    assert PAUSE_REASON in seen["saved"] and "Author Two" in seen["saved"]
    assert (seen["shifted"], seen["unexplained"], seen["new"]) == (seen["saved"], "", "")
    assert PAUSE_REASON in seen["popup"]
    link = urlsplit(re.search(r"\[Open in the wiki\]\((\S+)\)", seen["saved"])[1])
    assert (link.scheme, link.fragment) == ("file", "L5") and Path(unquote(link.path)).is_file()


def replies(folder, file, *lines):
    """What a client that shows no Markdown is sent, when it hovers over the lines of a file."""
    document = {"uri": file.as_uri(), "languageId": "python", "version": 1, "text": BUILT}
    places = [{"textDocument": document, "position": {"line": line - 1, "character": 0}} for line in lines]
    messages = [
        {"id": 0, "method": "initialize", "params": {"capabilities": {}}},
        {"method": "textDocument/didOpen", "params": {"textDocument": document}},
        *({"id": n, "method": "textDocument/hover", "params": place} for n, place in enumerate(places, 1)),
    ]
    bodies = (json.dumps({"jsonrpc": "2.0"} | message) for message in messages)
    done = cli("lsp", cwd=folder, input="".join(f"Content-Length: {len(x)}\r\n\r\n{x}" for x in bodies))
    return [json.loads(body) for body in re.split(r"Content-Length.*?\n\n", done.stdout, flags=re.DOTALL)[2:]]


def test_plain_text_from_a_server_that_was_started_elsewhere(project, tmp_path):
    found, past_the_end = replies(tmp_path, project.path / "shop/retry.py", 5, 900)
    assert found["result"]["contents"]["kind"] == "plaintext"
    assert found["result"]["contents"]["value"].startswith(f"“{PAUSE_REASON}”")
    assert past_the_end["result"] is None


def test_a_missing_wiki_is_told_once(repo):
    repo.commit("Start", {"retry.py": BUILT})
    told, *hovers = replies(repo.path, repo.path / "retry.py", 5, 5)
    assert "run `wikigen build`" in told["params"]["message"]
    assert [each["result"] for each in hovers] == [None, None]


def test_an_edited_line_has_its_reason_as_history(project):
    found = BufferReasons(project.wiki).at(project.path / "shop/retry.py", BUILT.replace("2.5", "0.1"), 5)
    assert found.markdown().startswith("This line was edited") and PAUSE_REASON in found.markdown()


def test_silence_for_files_that_the_wiki_does_not_have(project, tmp_path):
    files = [project.path / "private/retry.py", project.path / "not/yet/saved.py", tmp_path / "shop/retry.py"]
    assert [BufferReasons(project.wiki).at(file, BUILT, 5) for file in files] == [None] * 3


def test_another_repository_with_the_same_path_gets_no_reason(project, repo):
    repo.commit("Start", {"shop/retry.py": BUILT})
    with pytest.raises(WikigenError, match="not the repository"):
        BufferReasons(project.wiki).at(repo.path / "shop/retry.py", BUILT, 5)


def test_a_rebuilt_wiki_is_picked_up_and_its_text_is_no_markup(tmp_path):
    project = shop(tmp_path / "shop")
    project.build()
    reasons, file, text = (
        BufferReasons(project.wiki),
        project.path / "shop/again.py",
        BUILT.replace("2.5", "7"),
    )
    project.git("mv", "shop/retry.py", "shop/again.py")
    project.commit("Rename the module")
    assert PAUSE_REASON in reasons.at(file, BUILT, 5).markdown()
    project.commit(f"Wait seven seconds between retries\n\n{HOSTILE}", {"shop/again.py": text})
    project.build()
    found = reasons.at(file, text, 5)
    html = MarkdownIt().render(found.markdown().partition("[Open in the wiki]")[0])
    assert not found.is_edited and "evil.example" in html
    assert set(re.findall(r"<(\w+)", html)) <= {"p", "blockquote", "code"}


def test_the_missing_extra_is_named():
    program = "import sys; sys.modules['pygls'] = None; from wikigen.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", program, "lsp"], env=environment(), capture_output=True, text=True
    )
    assert done.returncode == 2 and "pip install '.[lsp]'" in done.stderr
