"""`mercato import market`, as an operator runs it."""

from tests.cli.commands import complaint, mercato
from tests.imports.samples import NOWHERE, player, write_market


async def test_the_command_shows_progress_and_says_what_it_did(tmp_path, new_database):
    rows = [player(ends="2190-06-30", height_in_cm=17), player(11, club=NOWHERE)]
    write_market(tmp_path, players=rows)
    url = await new_database()
    dry, first, second = (
        mercato("import", "market", tmp_path, *options, MERCATO_DATABASE_URL=url)
        for options in (["--dry-run"], [], [])
    )
    assert (dry.returncode, first.returncode, second.returncode) == (0, 0, 0)
    assert [" ".join(line.split()) for line in first.stdout.splitlines() if line] == [
        "added updated removed unchanged",
        "Competitions 2 0 0 0",
        "Clubs 2 0 0 0",
        "Players 2 0 0 0",
        "Contracts 1 0 0 0",
        "Transfers 1 0 0 0",
        "Unconfirmed players, in no squad:",
        "1 whose club is unknown",
        "Impossible or unknown values, left empty:",
        "1 in players.csv, column height_in_cm, such as '17' on line 2",
        "The market is imported.",
    ]
    assert "Writing players: 2 of 2\n" in first.stderr
    *counts, verdict = dry.stdout.splitlines()
    assert counts == first.stdout.splitlines()[:-1]
    assert verdict == "This was a dry run: nothing changed."
    assert second.stdout.splitlines()[-1].startswith("Nothing changed")


def test_a_malformed_file_gets_one_sentence_and_creates_no_database(tmp_path):
    write_market(tmp_path, players=[player(ends="soon")])
    result = mercato("import", "market", tmp_path, "--data-dir", tmp_path / "data")
    assert complaint(result) == (
        f"{tmp_path}/players.csv, line 2, column contract_expiration_date: "
        "'soon' is not a date such as 2027-06-30."
    )
    assert not (tmp_path / "data").exists()
