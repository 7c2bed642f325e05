"""Ties evidence to code and groups it into decisions."""
