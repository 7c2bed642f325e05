"""Keeping up with a project on GitLab, through its REST API."""
