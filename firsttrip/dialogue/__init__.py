"""A turn: update the driver's record, and choose the responses."""
