import sys

import pytest

from benchmarks.speed.__main__ import main
from benchmarks.speed.market import SMALLEST_SCALE


@pytest.mark.skipif(sys.platform != "linux", reason="The benchmark reads /proc.")
def test_every_workload_is_answered_correctly_on_the_smallest_market(capsys):
    # A wrong answer raises, and each of the connections sends at least one request.
    main(["--scale", str(SMALLEST_SCALE), "--seconds", "0.001", "--rounds", "1", "--alone"])

    table = [line for line in capsys.readouterr().out.splitlines() if line.startswith("|")]
    workloads = [line.split("|")[1].strip() for line in table[2:6]]
    assert workloads == ["market page", "inbox", "look-up", "counter-offer"]
