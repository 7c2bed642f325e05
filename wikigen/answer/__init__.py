"""From a question or a target to an answer, out of a published build."""
