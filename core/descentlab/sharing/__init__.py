"""What leaves the app: links, saved files and stand-alone scripts."""
