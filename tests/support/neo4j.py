"""A real Neo4j on loopback."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.needs import free_port, unavailable

# A short-lived server starts sooner without the optimising compiler.
_QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@contextmanager
def neo4j_server(folder, auth=False, transaction_bytes=0):
    """Yields the server's URL. A transaction's memory has no limit unless one is given."""
    if not (shutil.which("java") and shutil.which("mvn")):
        unavailable("the Neo4j tests need Java 17 or later and Maven")
    port = free_port()
    command = [
        Path(__file__).with_name("neo4j_server") / "run.sh",
        str(port),
        folder,
        "auth" if auth else "open",
    ]
    options = {"JAVA_OPTS": f"{_QUICK_START} -DtransactionBytes={transaction_bytes}"}
    with subprocess.Popen(
        command, env=os.environ | options, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as server:
        try:
            output = []
            for line in server.stdout:
                if "Neo4j is ready" in line:
                    break
                output.append(line)
            else:
                raise AssertionError(f"Neo4j did not start:\n{''.join(output)}")
            yield f"bolt://127.0.0.1:{port}"
        finally:
            server.kill()
