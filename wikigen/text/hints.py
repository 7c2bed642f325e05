"""The end of a warning about a name that matches nothing."""

import difflib
from collections.abc import Iterable, Mapping


def did_you_mean(name: str, known: Iterable[str], cutoff: float = 0) -> str:
    """It offers the nearest name whose likeness is at least `cutoff`, and else is only the full stop.

    Of a mapping, the keys are compared and the value is offered.
    """
    nearest = difflib.get_close_matches(name, list(known), n=1, cutoff=cutoff)
    nearest = [known[one] for one in nearest] if isinstance(known, Mapping) else nearest
    return f"; did you mean `{nearest[0]}`?" if nearest else "."
