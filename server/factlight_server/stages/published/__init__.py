"""What has been published before: fact checks that match, and pictures and footage of which this is a copy."""
