"""From a change to what its author or reviewer would want to be stopped for."""
