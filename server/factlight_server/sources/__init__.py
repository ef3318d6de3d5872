"""Where evidence and ratings come from: searches, pages and outlets."""
