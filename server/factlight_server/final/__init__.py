"""The final classifier (AMPEND-LS Eq. 10)."""
