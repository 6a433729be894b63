"""A/B tests of social levels."""
