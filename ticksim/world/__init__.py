"""The changing state of a world, in storage that kernels share."""
