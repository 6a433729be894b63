"""Rasa graph components and the NLG client."""
