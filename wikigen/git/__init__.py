"""Git objects at one commit, and links to the forge."""
