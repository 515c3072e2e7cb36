"""The part that learns, in NumPy alone: activations, losses, the network and optimisers."""
