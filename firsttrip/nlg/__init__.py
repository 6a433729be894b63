"""The NLG server."""
