"""The order in which turns are taken and texts are sent."""

LIVE, EVENT, BULK = PRIORITIES = (0, 1, 2)  # a reply; news from the company; an import's first text or a nudge
