"""How much to ask for at once. GitHub charges extra points for a query that times out."""

_PROVEN = 20  # batches in a row that arrive before the ceiling is tried again


class BatchSize:
    def __init__(self, largest: int) -> None:
        self.current = self._ceiling = self._largest = largest
        self._arrived = 0

    def shrink(self, failed: int) -> bool:
        """After a batch of this size failed. False if it was one item that had failed before."""
        if self.current == 1:
            # That item was at fault, and not the size of the batches that it was in.
            self._ceiling = self._largest
            return False
        # The short batch at a queue's end may meet a passing fault, which says nothing of full ones.
        if failed * 2 > self.current:
            self._ceiling = max(1, min(self._ceiling, failed) * 3 // 4)
        self.current, self._arrived = max(1, failed // 2), 0
        return True

    def grow(self) -> None:
        self._arrived += 1
        if self._arrived % _PROVEN == 0:
            self._ceiling = min(self._largest, self._ceiling * 5 // 4 + 1)
        self.current = min(self._ceiling, self.current * 5 // 4 + 1)
