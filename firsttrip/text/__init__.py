"""Plain text, sentences, phone numbers and SMS segments."""
