"""One reader to a corpus."""
