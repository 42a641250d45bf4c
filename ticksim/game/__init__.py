"""Frozen facts about each game version."""
