"""Every message between the player and the engine. `make types` makes the player's types of them."""
