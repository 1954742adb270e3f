"""The object and input types, by subject."""
