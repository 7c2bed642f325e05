"""A hard cap on tokens, for calls that run side by side."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from wikigen.llm.providers.errors import OverBudget
from wikigen.llm.providers.messages import Prompt

# A model's own tokeniser may need more tokens than ours, and its chat template adds some.
_MARGIN = 1.5
_FEWEST_BYTES_A_TOKEN = 3
_TEMPLATE_TOKENS = 64


class Budget:
    """Before a call, the most that it can cost is set aside. Afterwards, only what it did cost."""

    def __init__(self, cap: int | None) -> None:
        self.cap = cap
        self.spent = 0
        self.held_back = 0  # tokens reserved for later work, such as the summary pages
        self._margin = _MARGIN
        self._set_aside = 0
        self._promised = 0
        self._changed = threading.Condition()

    @contextmanager
    def page(self, expected: int) -> Iterator[None]:
        """Wait until the budget covers this page too, so that it takes no tokens from those under way."""
        with self._changed:
            self._changed.wait_for(lambda: not self._promised or self._promised + expected <= self._left())
            self._promised += expected
        try:
            yield
        finally:
            with self._changed:
                self._promised -= expected
                self._changed.notify_all()

    def reserve(self, prompt: Prompt, most_tokens: int) -> int:
        sent = max(prompt.tokens * self._margin, len(prompt.sent.encode()) / _FEWEST_BYTES_A_TOKEN)
        most = math.ceil(sent) + _TEMPLATE_TOKENS + most_tokens
        with self._changed:
            self._changed.wait_for(lambda: not self._set_aside or self._set_aside + most <= self._left())
            if most > self._left():
                raise OverBudget(f"the budget of {self.cap:,} tokens ran out")
            self._set_aside += most
        return most

    def settle(self, reserved: int, cost: int) -> None:
        with self._changed:
            self._set_aside -= reserved
            self.spent += cost
            self._changed.notify_all()

    def observe(self, prompt: Prompt, counted: int) -> None:
        """Learn from a server that counts a prompt higher than the margin allows for."""
        self._margin = max(self._margin, 1.1 * counted / prompt.tokens)

    def _left(self) -> float:
        return math.inf if self.cap is None else self.cap - self.held_back - self.spent
