"""The graph in Neo4j. Every node has the label `Wikigen` and a `wiki` property that says whose it is."""
