"""Tables, statements, and the loading and saving of aggregates."""
