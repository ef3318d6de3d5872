"""Persuasion techniques in the checked text (AMPEND-LS 4.4.1)."""
