"""The `chalkstep` command."""
