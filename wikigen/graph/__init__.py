"""The two graph stores, and what is worked out from the graph: impact, paths and unused code."""
