"""Steps, driver records and the conversation that fills them."""
