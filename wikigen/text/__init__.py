"""Plain text: decoding, redaction, tokens, names and commit subjects."""
