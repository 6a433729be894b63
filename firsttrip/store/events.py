"""What the events that make the assistant speak first have in common."""

NUDGE, DISCLOSE_AGAIN = {"type": "nudge"}, {"type": "disclose_again"}
EXPIRY = {"type": "expiry"}
REFUSALS = ("document_rejected", "background_check_failed", "not_approved")
