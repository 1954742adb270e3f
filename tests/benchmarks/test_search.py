import sys

import pytest

from benchmarks.search.__main__ import main
from benchmarks.search.cases import CASES


@pytest.mark.skipif(sys.platform != "linux", reason="The benchmark reads /proc.")
def test_cases_are_answered_correctly_on_the_smallest_market(tmp_path_factory, capsys):
    names = tmp_path_factory.mktemp("names") / "names.csv"
    names.write_text("name\nIker Solana\nTeo Marin\nLuka De Vries\n")
    given = f"--data-dir {tmp_path_factory.mktemp('market')} --names {names} --people 1000"
    # A wrong answer raises.
    main([*given.split(), "--requests", "1", "--viewers", "owner"])

    table = [line for line in capsys.readouterr().out.splitlines() if line.startswith("|")]
    assert [line.split("|")[1].strip() for line in table[2:]] == list(CASES)
