"""An operator's settings, steps and responses, and their checks."""
