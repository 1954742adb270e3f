"""Times four workloads over HTTP against a `mercato serve` process."""
