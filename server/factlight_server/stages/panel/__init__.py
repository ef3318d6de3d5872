"""The panel stage: AMPEND-LS Algorithm 1 and Eq. 6."""
