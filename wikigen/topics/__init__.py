"""Finds the things that a system does, names them, and follows the main flow of each."""
