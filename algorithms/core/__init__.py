"""What every algorithm shares: steps, settings and the recorder."""
