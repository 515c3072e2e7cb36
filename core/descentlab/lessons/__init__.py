"""Lesson files and the checking of their goals."""
