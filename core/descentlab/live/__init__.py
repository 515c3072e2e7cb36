"""A visitor's Lab, and the frames that it sends to the player."""
