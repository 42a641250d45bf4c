"""Regression tests for scenes."""
