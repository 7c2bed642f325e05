"""Exported files, recognised by their content. A format is one module that turns records into threads."""
