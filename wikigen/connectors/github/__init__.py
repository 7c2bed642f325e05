"""Keeping up with a repository on GitHub, within the points that a token has."""
