"""Live classes: who has joined, what they predict, and what they try."""
