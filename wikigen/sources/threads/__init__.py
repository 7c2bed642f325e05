"""From kept threads to evidence."""
