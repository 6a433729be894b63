"""Tables, YAML and the conversation log, as people save them."""
