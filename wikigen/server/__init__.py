"""A wiki over HTTP and MCP."""
