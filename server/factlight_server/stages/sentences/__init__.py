"""Every claim of a text, checked sentence by sentence."""
