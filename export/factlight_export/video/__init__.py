"""HyperClaim in torch: its encoders, its head, their training and their export."""
