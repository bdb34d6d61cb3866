"""The places where Chalkstep runs. Each only carries messages between the player and the engine."""
