"""Saved builds."""
