"""SMS: the inbox, the outbox, Twilio and opt-outs."""
