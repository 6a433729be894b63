"""What the events that make the assistant speak first have in common."""

NUDGE = {"type": "nudge"}
REFUSALS = ("document_rejected", "background_check_failed", "not_approved")
