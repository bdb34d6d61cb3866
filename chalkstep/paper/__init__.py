"""What the pages' answer keys and exercises share."""
