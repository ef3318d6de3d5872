"""Training the debunk and planted-instruction detectors.

The lines in examples/ (for fitting) and held_out/ (for measuring) are model-written and model-labelled.
"""
