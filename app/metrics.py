"""Every Prometheus metric. A label's values come from the code, never from a caller."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

# In a worker, prometheus-client keeps these in files that any other worker can sum.
registry = CollectorRegistry()

requests = Counter(
    "mercato_requests", "HTTP requests answered.", ["route", "status"], registry=registry
)
request_seconds = Histogram(
    "mercato_request_seconds",
    "Time until an answer begins.",
    ["route"],
    buckets=(0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
    registry=registry,
)
errors = Counter(
    "mercato_errors", "Top-level GraphQL errors, on any transport.", ["code"], registry=registry
)
emails = Counter("mercato_emails", "Tries to send an email.", ["outcome"], registry=registry)
job_rounds = Counter(
    "mercato_job_rounds", "Rounds of background jobs.", ["task", "outcome"], registry=registry
)
job_success = Gauge(
    "mercato_job_success_timestamp_seconds",
    "When a background job last finished a round.",
    ["task"],
    multiprocess_mode="max",
    registry=registry,
)

# Prometheus sees no increase in a series that first appears at 1, so these begin at 0.
errors.labels("INTERNAL")
emails.labels("failed")
emails.labels("dropped")


def _summed(name: str, description: str) -> Gauge:
    return Gauge(name, description, multiprocess_mode="livesum", registry=registry)


workers = _summed("mercato_workers", "Server processes.")
subscribers = _summed("mercato_subscribers", "Open subscriptions.")
pool_size = _summed("mercato_pool_size", "Database connections allowed.")
pool_in_use = _summed("mercato_pool_in_use", "Database connections in use.")
pool_waiting = _summed("mercato_pool_waiting", "Callers waiting for a database connection.")
