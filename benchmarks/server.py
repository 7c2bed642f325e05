"""How long a running server takes to answer: one client, then twenty at once.

python -m benchmarks.server WIKI benchmarks/labels/questions/OWNER+NAME.jsonl
"""

import argparse
import json
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from benchmarks.measuring import WIKIGEN, percentile

CLIENTS = 20


def ask_all(url: str, questions: list[str]) -> list[tuple[float, bool]]:
    """Milliseconds and success, for each question."""
    results = []
    with httpx.Client(base_url=url, timeout=120) as client:
        for question in questions:
            started = time.perf_counter()
            reply = client.post("/api/ask", json={"question": question})
            results.append((1000 * (time.perf_counter() - started), reply.is_success))
    return results


def report(label: str, results: list[tuple[float, bool]]) -> None:
    times, failed = [taken for taken, _ in results], sum(not success for _, success in results)
    middle, slow = percentile(times, 0.5), percentile(times, 0.95)
    print(f"| {label} | {len(results)} | {failed} | {middle:.0f} ms | {slow:.0f} ms |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wiki", type=Path)
    parser.add_argument("questions", type=Path, nargs="+")
    options = parser.parse_args()
    rows = [json.loads(line) for file in options.questions for line in file.read_text().splitlines()]
    questions = [row["question"] for row in rows if row["kind"] != "why_line"]
    command = [*WIKIGEN, "serve", "--wiki", str(options.wiki), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            announced = server.stderr.readline()
            if not (address := re.search(r"http://\S+", announced)):
                raise SystemExit(announced)
            ask_all(address[0], ["Why is the first question slower?"])
            print("| clients | questions | errors | median | 95th percentile |\n|---|---|---|---|---|")
            report("1", ask_all(address[0], questions))
            with ThreadPoolExecutor(CLIENTS) as threads:
                each = threads.map(lambda _: ask_all(address[0], questions), range(CLIENTS))
                report(str(CLIENTS), [result for results in each for result in results])
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
