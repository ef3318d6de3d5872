"""What can be learnt of an image."""
