"""Rows to learn from: generated, bundled, or read from a table."""
