"""The neural network's page: training epoch by epoch, and one point's passes layer by layer."""
