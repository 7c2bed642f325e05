"""`wikigen mcp` in a process of its own, called by the official client."""

import asyncio

from mcp import Client, StdioServerParameters

from tests.support.repos import cli, command, environment
from tests.support.sample import PAUSE_LINE, PAUSE_REASON

# The arguments of each call, and something that its result must hold.
CALLS = [
    ("ask", {"question": "Why do we wait longer between retries?"}, PAUSE_REASON),
    ("why", {"target": PAUSE_LINE}, PAUSE_REASON),
    ("why", {"target": "shop/main.py:1"}, "on disk differs"),
    ("why", {"target": "shop/main.py:1", "worktree": True}, "written after"),
    ("impact", {"target": "with_retries"}, "tests/test_checkout.py::test_checkout"),
    ("decisions", {}, "docs/adr/0001-floats.md"),
    ("decisions", {"target": "shop/checkout.py"}, "docs/adr/0002-cents.md"),
    ("pages", {"containing": "retry"}, "module:shop/retry.py"),
    ("page", {}, "Shop takes orders"),
    ("page", {"id": "shop/retry.py"}, "provider bans"),
    ("file_tree", {}, "shop/gateway.py"),
    ("file_outline", {"path": "shop/gateway.py"}, "shop/gateway.py::Gateway.send"),
    ("read_lines", {"target": "shop/retry.py:5-5"}, "PAUSE = 2.5"),
    ("read_lines", {"target": "settings.cfg"}, "token = [redacted]"),
    ("search", {"text": "time.sleep(", "folder": "shop"}, "shop/retry.py"),
    ("search", {"text": "goods customer"}, "shop/checkout.py"),
    ("search", {"text": "with_retries", "limit": 1}, "'title': 'with_retries'"),
    ("changes", {}, "'total': "),
    ("changes", {"since": "2024-01-01", "path": "shop/retry.py", "limit": 1}, "since 2024-01-01"),
    ("review", {"limit": 1}, "{'reasons': [], "),
    ("graph", {"target": "charge"}, "shop/gateway.py::Gateway.send"),
    ("graph", {"target": "shop/main.py::main", "to": "with_retries"}, "shop/checkout.py::charge"),
]
WRONG = [
    ("ask", {"question": " "}, "empty"),
    ("why", {"target": "post"}, "shop/gateway.py::SandboxGateway.post"),
    ("page", {"id": "../wikigen.json"}, "no page"),
    ("read_lines", {"target": "shop/retry.py:900-901"}, "give lines from 1 to"),
    ("read_lines", {"target": "shop/retry.py:5-2"}, "backwards"),
    ("file_tree", {"folder": "private"}, "no folder"),
    ("search", {"text": "x", "folder": ".."}, "no folder"),
    ("search", {}, "text"),
    ("review", {"range": "v9..HEAD"}, "no revision `v9`"),
    ("changes", {"since": "v9"}, "no `v9`"),
    ("changes", {"path": "private"}, "no file or folder"),
]


def test_a_client_calls_every_tool(guarded_shop):
    program, *arguments = command("mcp", "--wiki", guarded_shop.wiki)

    async def session():
        async with Client(
            StdioServerParameters(command=program, args=arguments, env=environment(), cwd=guarded_shop.path)
        ) as client:
            tools = (await client.list_tools()).tools
            assert {tool.name for tool in tools} == {name for name, _, _ in CALLS}
            assert all(tool.description and tool.annotations.read_only_hint for tool in tools)
            for name, given, expected in WRONG:
                result = await client.call_tool(name, given)
                assert result.is_error, name
                assert expected in result.content[0].text
            for name, given, expected in CALLS:
                result = await client.call_tool(name, given)
                assert not result.is_error, result
                assert expected in str(result.structured_content), name
            for target in guarded_shop.out_of_reach:
                assert (await client.call_tool("read_lines", {"target": target})).is_error, target
            for text in ("unmentionable", guarded_shop.secret):
                found = await client.call_tool("search", {"text": text})
                assert found.structured_content == {"citations": [], "matches": []}

    asyncio.run(session())


def test_without_a_wiki_it_says_so_and_leaves_the_protocol_alone(tmp_path):
    done = cli("mcp", "--wiki", tmp_path / "none", input="")
    assert (done.returncode, done.stdout) == (2, "")
    assert "wikigen build" in done.stderr
