"""Talking to the server: credentials, time limits, and failures in plain words."""

import logging
import os
import re
import time
from collections.abc import Callable
from concurrent.futures import wait
from typing import TypeVar

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from wikigen.cancellation import in_daemon_thread
from wikigen.errors import WikigenError

Result = TypeVar("Result")

_SECONDS_TO_CONNECT = 8
_SECONDS_BEFORE_PROBE = 3

logging.getLogger("neo4j").addHandler(logging.NullHandler())  # failures are reported once, by us


class Connection:
    def __init__(self, url: str, database: str | None) -> None:
        self.url, self.database = url, database
        self._driver = self._new_driver()
        self._lost = False
        try:
            self.patiently(self._driver.verify_connectivity)
        except WikigenError:
            self.close()
            raise

    def session(self, writing: bool = False) -> neo4j.Session:
        mode = neo4j.WRITE_ACCESS if writing else neo4j.READ_ACCESS
        return self._driver.session(database=self.database, default_access_mode=mode, fetch_size=20_000)

    def patiently(self, work: Callable[[], Result], seconds_of_silence: float = 0) -> Result:
        """Wait for as long as the server is alive. The driver alone waits minutes for a silent one."""
        outcome = in_daemon_thread(work)
        try:
            wait([outcome], _SECONDS_BEFORE_PROBE)
            last_reply = time.monotonic()
            while not outcome.done():
                try:
                    self._probe()
                    last_reply = time.monotonic()
                except (DriverError, OSError):
                    if not outcome.done() and time.monotonic() - last_reply >= seconds_of_silence:
                        raise
                wait([outcome], _SECONDS_BEFORE_PROBE)
            self._lost = False
            return outcome.result()
        except (Neo4jError, DriverError, OSError) as error:
            raise self._explained(error) from None

    def close(self) -> None:
        """Whatever was not committed is rolled back. A silent server is not waited for."""
        if not self._lost:
            self._driver.close()

    def _probe(self) -> None:
        self._lost = True
        with self._new_driver() as driver:
            driver.verify_connectivity()
        self._lost = False

    def _new_driver(self) -> neo4j.Driver:
        password = os.environ.get("NEO4J_PASSWORD")
        return neo4j.GraphDatabase.driver(
            self.url,
            auth=(os.environ.get("NEO4J_USERNAME") or "neo4j", password) if password else None,
            connection_timeout=_SECONDS_TO_CONNECT,
            connection_acquisition_timeout=_SECONDS_TO_CONNECT,
            liveness_check_timeout=5,  # so that `serve` outlives a restart of the server
            notifications_min_severity=neo4j.NotificationMinimumSeverity.OFF,
            telemetry_disabled=True,
        )

    def _explained(self, error: Exception) -> WikigenError:
        if isinstance(error, AuthError) or "Security.Unauthorized" in str(getattr(error, "code", "")):
            return WikigenError(
                f"Neo4j at {self.url} refused the credentials (authentication failed); "
                "check NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        if isinstance(error, Neo4jError) and re.search("OutOfMemory|MemoryLimit", error.code or ""):
            return WikigenError(
                f"Neo4j at {self.url} has too little memory for the graph ({first_line(error.message)}); "
                "give it more, as docs/graph.md says, or build without --neo4j."
            )
        if isinstance(error, Neo4jError):
            return WikigenError(f"Neo4j at {self.url} failed: {first_line(error.message)}")
        cause = first_line(str(error))
        return WikigenError(
            f"The connection to Neo4j at {self.url} failed ({cause}); check that it is running."
        )


def first_line(message: str | None) -> str:
    return (message or "no reason was given").strip().partition("\n")[0].rstrip(":")
