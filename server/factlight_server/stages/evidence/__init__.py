"""The evidence stage: AMPEND-LS Eq. 1-4, 8 and 9."""
