"""A model's server on loopback, through which a person or a model answers wikigen's real prompts by files.

    python -m benchmarks.relay FOLDER build CHECKOUT [--articles-only] [flags of `wikigen build`] &
    python -m benchmarks.relay FOLDER waiting          # writes the waiting prompts to FOLDER/batch-N.txt
    python -m benchmarks.relay FOLDER answer FILE      # {"NAME OF A PROMPT": {its reply}, ...}

Each prompt is FOLDER/prompts/NAME.txt, and its call waits until FOLDER/replies/NAME.json appears. A name
has the prompt's hash, so a rerun asks only for what is new. Repeat `waiting` and `answer` until the build
has ended. `serve` runs the server alone, as for `wikigen ask`.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from tests.support.repos import command, environment
from wikigen.storage.cache import content_key

PATIENT = {"WIKIGEN_LLM_PARALLEL": "64", "WIKIGEN_LLM_TIMEOUT": "86400"}
_SOURCE = re.compile(r"^(\[\d+\] .*)\n((?:(?:  .*)?\n)*)", re.M)
_BATCH = 80_000  # characters
_WORTH_SPARING = 160  # characters of a source
_QUIET = 4  # seconds without a new prompt, after which a round is taken to be complete


class Relay(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, folder: Path, articles_only: bool = False, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.folder, self.articles_only = folder, articles_only
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        shutil.rmtree(folder / "waiting", ignore_errors=True)
        for name in ("prompts", "replies", "waiting"):
            (folder / name).mkdir(parents=True, exist_ok=True)

    def reply_to(self, request: dict[str, Any]) -> str:
        text = "\n\n".join(message["content"] for message in request["messages"])
        kind = _kind(text)
        if self.articles_only and kind in ("doubt", "other"):
            return '{"verdict": "unsure"}' if kind == "doubt" else '{"sentences": []}'
        name = f"{kind}-{content_key(text)[:10]}"
        (self.folder / "prompts" / f"{name}.txt").write_text(text + "\n", encoding="utf-8")
        reply, mark = self.folder / "replies" / f"{name}.json", self.folder / "waiting" / name
        mark.touch()
        while not (reply.exists() and reply.stat().st_size):
            time.sleep(0.5)
        mark.unlink(missing_ok=True)
        return reply.read_text(encoding="utf-8")


class _Handler(BaseHTTPRequestHandler):
    server: Relay

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        message = {"role": "assistant", "content": self.server.reply_to(request)}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        body = json.dumps({"object": "chat.completion", "model": request["model"], "choices": [choice]})
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_: object) -> None:
        pass


def _kind(prompt: str) -> str:
    openings = {
        "outline": 'Format: {"sections"',
        "section": "Write the section",
        "look": 'Format: {"verdicts"',
        "doubt": 'Format: {"verdict"',
    }
    return next((kind for kind, opening in openings.items() if f"\n{opening}" in prompt), "other")


def build(relay: Relay, arguments: list[str]) -> int:
    (relay.folder / "ended").unlink(missing_ok=True)
    threading.Thread(target=relay.serve_forever, daemon=True).start()
    building = command("build", *arguments, "--llm", "openai:relay", "--llm-url", relay.url)
    status = subprocess.run(building, env=PATIENT | environment()).returncode
    (relay.folder / "ended").write_text(f"The build has ended with status {status}.")
    return status


def waiting(folder: Path) -> list[str]:
    """The names of the prompts without a reply, the oldest first."""
    names = [mark.name for mark in folder.glob("waiting/*")]
    names = [name for name in names if not (folder / "replies" / f"{name}.json").exists()]
    return sorted(names, key=lambda name: (folder / "prompts" / f"{name}.txt").stat().st_mtime)


def batches(folder: Path, names: list[str]) -> Iterator[str]:
    """The prompts in few files. A source that an answered or earlier prompt had is only pointed to."""
    first_in: dict[str, str] = {}

    def spared(name: str) -> str:
        def source(found: re.Match[str]) -> str:
            first = first_in.setdefault(found[2], name)
            is_repeat = first != name and len(found[2]) > _WORTH_SPARING
            return f"{found[1]}\n  (as in {first})\n" if is_repeat else found[0]

        return _SOURCE.sub(source, (folder / "prompts" / f"{name}.txt").read_text(encoding="utf-8"))

    for prompt in sorted(folder.glob("prompts/*.txt"), key=lambda file: file.stat().st_mtime):
        if (folder / "replies" / f"{prompt.stem}.json").exists():
            spared(prompt.stem)
    batch = ""
    for name in names:
        text = f"======== {name}\n{spared(name)}\n"
        if batch and len(batch) + len(text) > _BATCH:
            yield batch
            batch = ""
        batch += text
    yield batch


def write_round(folder: Path) -> None:
    before, names = None, waiting(folder)
    while (not names or names != before) and not (folder / "ended").exists():
        time.sleep(_QUIET)
        before, names = names, waiting(folder)
    if (folder / "ended").exists():
        print((folder / "ended").read_text())
        return
    for old in folder.glob("batch-*.txt"):
        old.unlink()
    print(f"{len(names)} prompts are waiting, in:")
    for number, batch in enumerate(batches(folder, names), 1):
        (folder / f"batch-{number}.txt").write_text(batch, encoding="utf-8")
        print(folder / f"batch-{number}.txt")


def answer(folder: Path, replies: dict[str, Any]) -> None:
    if unknown := replies.keys() - {prompt.stem for prompt in folder.glob("prompts/*.txt")}:
        sys.exit(f"No prompt is named {', '.join(sorted(unknown))}; nothing was answered.")
    for name, reply in replies.items():
        draft = folder / "replies" / f"{name}.draft"
        draft.write_text(json.dumps(reply, ensure_ascii=False), encoding="utf-8")
        draft.replace(draft.with_suffix(".json"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("action", choices=("build", "serve", "waiting", "answer"))
    parser.add_argument("--articles-only", action="store_true", help="say nothing to all other prompts")
    options, rest = parser.parse_known_args()
    if options.action == "waiting":
        write_round(options.folder)
    elif options.action == "answer":
        for file in rest or parser.error("`answer` needs a file of replies"):
            answer(options.folder, json.loads(Path(file).read_text(encoding="utf-8")))
    elif options.action == "build":
        sys.exit(build(Relay(options.folder, options.articles_only), rest))
    else:
        relay = Relay(options.folder, options.articles_only)
        print(
            *map("=".join, PATIENT.items()), "wikigen ... --llm openai:relay --llm-url", relay.url, flush=True
        )
        relay.serve_forever()


if __name__ == "__main__":
    main()
