"""Runs a generator folder in the first format, which frames whole sentences with the phrases in phrases.yml."""
