"""Background work. Any number of servers may run it at once."""
