"""A build, from what the user asked for to a published generation."""
