"""The screen: how a text reads, in milliseconds."""
