"""Video: frames, speech, and HyperClaim."""
