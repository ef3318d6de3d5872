"""The loop by which the small models learn from the panel and from readers."""
