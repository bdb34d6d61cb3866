"""What a user brings: tables, drawings and links."""
