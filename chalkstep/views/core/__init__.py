"""What every view shares: the contract, its vocabulary, and the way from scene to film."""
