"""The ordered systems, one module each."""
