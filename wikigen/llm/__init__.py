"""Sentences by a language model, each checked against its source."""
