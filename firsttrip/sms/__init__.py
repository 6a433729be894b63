"""Twilio, and the rules for texts that come in and go out."""
