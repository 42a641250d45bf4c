"""Scenes: what is in the world and what happens to it."""
