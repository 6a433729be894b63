"""Starting and supervising the processes."""
