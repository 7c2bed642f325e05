"""How long a running server takes to answer: one client, then fifty at once, and pages meanwhile.

python -m benchmarks.server WIKI benchmarks/labels/questions/OWNER+NAME.jsonl
"""

import argparse
import json
import re
import subprocess
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

import httpx

from benchmarks.measuring import WIKIGEN, percentile

CLIENTS = 50
EACH_ASKS = 4

Results = list[tuple[float, bool]]


def ask_all(url: str, questions: list[str]) -> Results:
    """Milliseconds and success, for each question."""
    results = []
    with httpx.Client(base_url=url, timeout=120) as client:
        for question in questions:
            started = time.perf_counter()
            reply = client.post("/api/ask", json={"question": question})
            results.append((1000 * (time.perf_counter() - started), reply.is_success))
    return results


def visit(url: str, asking: list[Future[Results]]) -> dict[str, Results]:
    """The same for a page and for the health check, for as long as the others are asking."""
    results: dict[str, Results] = {"/": [], "/api/health": []}
    with httpx.Client(base_url=url, timeout=120) as client:
        while wait(asking, timeout=0.5).not_done:
            for address, taken in results.items():
                started = time.perf_counter()
                reply = client.get(address)
                taken.append((1000 * (time.perf_counter() - started), reply.is_success))
    return results


def report(label: str, results: Results) -> None:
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
            print("| clients | requests | errors | median | 95th percentile |\n|---|---|---|---|---|")
            report("1", ask_all(address[0], questions))
            with ThreadPoolExecutor(CLIENTS) as threads:
                asking = [threads.submit(ask_all, address[0], questions[:EACH_ASKS]) for _ in range(CLIENTS)]
                visits = visit(address[0], asking)
            report(str(CLIENTS), [result for client in asking for result in client.result()])
            for page, results in visits.items():
                report(f"`{page}` meanwhile", results)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
