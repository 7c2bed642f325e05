"""A language model's verdicts on what the learned models leave in doubt."""
