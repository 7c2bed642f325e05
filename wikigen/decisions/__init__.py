"""From tied evidence to decisions: grouping, status and importance."""
