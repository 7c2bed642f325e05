"""Finding text by keywords (SQLite FTS5) and by meaning (Chroma)."""
