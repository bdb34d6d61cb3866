"""Every message between the player and the engine. `make types` declares them to the player."""
