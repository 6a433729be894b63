"""What a message is about, clause by clause."""
