"""Readers for the files that people hand to Factlight."""
