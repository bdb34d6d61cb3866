"""What the app and the published site have in common, as web pages around the player."""
