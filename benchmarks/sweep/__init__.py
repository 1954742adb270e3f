"""Times every query, mutation, download, command and job at two sizes of market."""
