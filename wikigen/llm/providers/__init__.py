"""Calling a language model: each provider's client, what can go wrong, and what it may cost."""
