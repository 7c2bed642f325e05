"""What wikigen offers to programs, as a list of facts. A release adds its list to `tests/contract/`:

python -m tests.support.contract > tests/contract/COMMIT.txt
"""

import asyncio
import inspect
import json
import tempfile
from pathlib import Path

import httpx
import typer
from mcp import Client, StdioServerParameters

import wikigen
from tests.support.exports import write_json
from tests.support.models import ScriptedModel
from tests.support.repos import cli, command, environment
from tests.support.sample import PAUSE_LINE, shop
from tests.support.server import serving
from wikigen.cli import app
from wikigen.config import RepositorySettings, Settings
from wikigen.resources import TEMPLATES

QUESTION = "Why do we wait between retries?"
COMMANDS = [
    ("ask", QUESTION), ("ask", "Why do we use Kafka for orders?"), ("why", PAUSE_LINE),
    ("why", "shop/main.py"), ("decisions",), ("impact", "with_retries"),
    ("path", "shop/main.py::main", "with_retries"), ("unused",), ("check",),
    ("imports", "list"), ("prose",), ("prose", "shop/retry.py"), ("search", "retries"), ("changes",),
]  # fmt: skip
TOOL_CALLS = [
    ("ask", {"question": QUESTION}), ("why", {"target": PAUSE_LINE}), ("impact", {"target": "with_retries"}),
    ("decisions", {}), ("pages", {}), ("page", {}), ("file_tree", {}),
    ("file_outline", {"path": "shop/retry.py"}),
    ("read_lines", {"target": PAUSE_LINE}),
    ("search", {"text": "time.sleep("}), ("graph", {"target": "charge"}), ("changes", {}),
]  # fmt: skip


def facts(folder):
    project = shop(folder / "shop")
    chat = {"id": "t", "messages": [{"text": "`charge` rounds up because the bank does."}]}
    with ScriptedModel() as model:
        project.build(imports=[write_json(folder / "chat.jsonl", chat)], **model.settings())
    parts = (_python(), _flags(typer.main.get_command(app), "wikigen"), _settings(), _templates())
    return sorted(set().union(*parts, _json(project), _http(project), asyncio.run(_mcp(project))))


def _python():
    yield from (f"python: {name}" for name in wikigen.__all__)
    yield f"python: UsageError is a WikigenError: {issubclass(wikigen.UsageError, wikigen.WikigenError)}"
    yield f"python: UsageError has candidates: {wikigen.UsageError('', ['a']).candidates}"
    methods = {f"Wiki.{name}": value for name, value in vars(wikigen.Wiki).items() if name[0] != "_"}
    for name, function in {"build": wikigen.build, "Wiki": wikigen.Wiki, **methods}.items():
        parameters = list(inspect.signature(function).parameters.values())
        required = [
            one.name for one in parameters if one.default is one.empty and one.kind != one.VAR_KEYWORD
        ]
        yield f"python: {name} requires {required}"
        for position, one in enumerate(parameters):
            place = f"at {position}" if one.kind == one.POSITIONAL_OR_KEYWORD else one.kind.description
            yield f"python: {name} takes {one.replace(annotation=one.empty)} {place}"


def _flags(group, name):
    for word, inner in getattr(group, "commands", {}).items():
        yield from _flags(inner, f"{name} {word}")
    yield f"command: {name} requires {[one.name for one in group.params if one.required]}"
    arguments = [one for one in group.params if one.param_type_name == "argument"]
    yield from (f"command: {name} takes argument {at} = {one.default}" for at, one in enumerate(arguments))
    for one in group.params:
        form = "flag" if getattr(one, "is_flag", False) else "repeated" if one.multiple else "value"
        yield from (f"command: {name} {flag} ({form}) = {one.default}" for flag in one.opts if flag[0] == "-")


def _settings():
    for name, field in Settings.model_fields.items():
        yield f"setting: {name} = {field.default!r}"
    yield from (f"setting: a repository may set {name}" for name in RepositorySettings.model_fields)


def _templates():
    files = (file for file in TEMPLATES.rglob("*") if file.is_file())
    return (f"template: {file.relative_to(TEMPLATES).as_posix()}" for file in files)


def _fields(value, path):
    """Each field with its type. What may be null is listed by the types that it has when it is not."""
    if value is not None:
        yield f"{path}: {type(value).__name__}"
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from _fields(inner, f"{path}.{key}")
    for inner in value if isinstance(value, list) else ():
        yield from _fields(inner, f"{path}[]")


def _json(project):
    yield from _fields(project.report, "json: build")
    yield from _fields(json.loads(cli("export", "--wiki", project.wiki).stdout), "json: export")
    for words in COMMANDS:
        printed = cli(*words, "--wiki", project.wiki, "--json").stdout
        yield from _fields(json.loads(printed), f"json: {words[0]}")


def _http(project):
    requests = [
        ("GET", "/", None), ("GET", "/api/health", None), ("GET", f"/api/why?target={PAUSE_LINE}", None),
        ("GET", "/api/why?target=post", None), ("GET", "/api/ask", None), ("POST", "/api/ask", {}),
        ("POST", "/api/ask", {"question": QUESTION, "target": PAUSE_LINE, "history": []}),
    ]  # fmt: skip
    with serving(project.wiki) as url, httpx.Client(base_url=url, timeout=60) as client:
        for method, route, body in requests:
            reply = client.request(method, route, json=body)
            is_json = reply.headers["content-type"] == "application/json"
            yield from _fields(reply.json() if is_json else "", f"http: {method} {route} {reply.status_code}")
        stream = client.post("/api/ask", json={"question": QUESTION}, headers={"Accept": "text/event-stream"})
        yield from (f"http: streamed {line}" for line in stream.text.split("\n") if line.startswith("event:"))


async def _mcp(project):
    program, *arguments = command("mcp", "--wiki", project.wiki)
    found = []
    async with Client(StdioServerParameters(command=program, args=arguments, env=environment())) as client:
        for tool in (await client.list_tools()).tools:
            found.append(f"mcp: {tool.name} requires {tool.input_schema.get('required', [])}")
            for name, schema in tool.input_schema["properties"].items():
                found.append(f"mcp: {tool.name} takes {name}: {schema['type']} = {schema.get('default')!r}")
        for name, given in TOOL_CALLS:
            found += _fields((await client.call_tool(name, given)).structured_content, f"mcp: {name}")
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print("\n".join(facts(Path(scratch))))
