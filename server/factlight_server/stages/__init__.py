"""The stages. Each has one entry, `run` in its `stage.py`, and knows nothing of HTTP, the database or jobs."""
