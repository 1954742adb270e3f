"""Reading `/metrics` as Prometheus would."""

from prometheus_client.parser import text_string_to_metric_families

TOKEN = "a-token-for-the-tests"


def samples(response):
    """Each value, under its name and its labels' values in the order of their names."""
    assert response.status_code == 200
    return {
        " ".join(
            [sample.name, *(value for _, value in sorted(sample.labels.items()))]
        ): sample.value
        for family in text_string_to_metric_families(response.text)
        for sample in family.samples
    }
