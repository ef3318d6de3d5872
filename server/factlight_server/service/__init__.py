"""Accepting checks, their jobs, reuse and retention, and the logs and metrics."""
