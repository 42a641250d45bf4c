"""Redstone, pistons, fluids and the other block systems."""
