"""Outside sources of evidence. docs/sources.md says which text goes to whom."""
