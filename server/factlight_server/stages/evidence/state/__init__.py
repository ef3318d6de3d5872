"""State: what was typed or said, as statements that stand alone."""
