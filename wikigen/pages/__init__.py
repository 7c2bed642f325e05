"""The outline and the content of pages, in the project's own sentences."""
