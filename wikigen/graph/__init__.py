"""What a build leaves for readers: the catalog of records, the graph and the search indexes."""
