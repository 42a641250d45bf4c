"""Other processes and machines, to which `sweep` and `test` hand their runs."""
