"""Commands, and the launcher of the processes."""
