"""From kept threads to evidence: what each is about, and which of its words are worth reading."""
