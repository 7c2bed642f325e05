"""Answers by a model that explores the build with read-only tools."""
