"""The 2D slice viewer."""
