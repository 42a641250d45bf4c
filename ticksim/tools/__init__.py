"""Tools that answer a designer's questions about a shot."""
