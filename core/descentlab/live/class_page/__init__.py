"""The Class page, which only a server has: joining, the teacher's board, and their updates."""
