"""Times searches, facets and market figures on a large market."""
