"""The language model: an OpenAI-compatible endpoint, or the built-in one."""
