"""Rows to learn from: generated, bundled with scikit-learn, or read from a table."""
