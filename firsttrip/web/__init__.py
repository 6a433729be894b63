"""The chat page's messages, photos and tokens."""
