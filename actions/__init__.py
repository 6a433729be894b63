"""Rasa SDK actions."""
