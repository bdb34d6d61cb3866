"""The places where Chalkstep runs. Each only passes messages between the player and the engine."""
