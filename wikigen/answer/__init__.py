"""Answers, from a published build."""
