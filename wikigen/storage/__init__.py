"""The wiki's folder: its generations, its caches, and what it keeps for good."""
