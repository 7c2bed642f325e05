"""The wiki's folder: generations, caches, `kept/` and the catalog."""
