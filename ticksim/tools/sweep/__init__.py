"""One scene over many seeds and values."""
