"""What a page hands over. Everything that the pages can do is built on this."""
