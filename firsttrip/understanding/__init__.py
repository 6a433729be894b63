"""What a message says. Nothing here touches a record."""
