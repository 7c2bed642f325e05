"""Whether a source supports a sentence. Knows nothing of pages, prompts or providers."""
