"""A small made-up market in the layout of the public files."""

import csv

from app.imports.market.files import read_market
from tests.support.market import TODAY

PUERTO, NORTHBRIDGE, NOWHERE = 1, 2, 999


def competition(id, name, country):
    return {"competition_id": id, "name": name, "type": "domestic_league", "country_name": country}


def club(id, name, competition):
    return {"club_id": id, "name": name, "domestic_competition_id": competition, "url": ""}


def player(id=10, name="Iker Solana", club=PUERTO, ends="2030-06-30 00:00:00", **cells):
    return {
        "player_id": id,
        "name": name,
        "last_season": 2026,
        "current_club_id": club,
        "country_of_citizenship": "Spain",
        "date_of_birth": "2000-03-24 00:00:00",
        "sub_position": "Centre-Forward",
        "position": "Attack",
        "foot": "left",
        "height_in_cm": 184,
        "contract_expiration_date": ends,
        "market_value_in_eur": 20_000_000,
        **cells,
    }


def transfer(player=10, on="2024-07-15", **cells):
    return {
        "player_id": player,
        "transfer_date": on,
        "from_club_id": NOWHERE,
        "to_club_id": PUERTO,
        "from_club_name": "Río Seco",
        "to_club_name": "Puerto Alto",
        "transfer_fee": "1500000.000",
        "market_value_in_eur": "",
        **cells,
    }


USUAL = {
    "competitions": [
        competition("ES1", "liga-alta", "Spain"),
        competition("GB1", "northern-league", "England"),
    ],
    "clubs": [club(PUERTO, "Puerto Alto", "ES1"), club(NORTHBRIDGE, "Northbridge", "GB1")],
    "players": [player()],
    "transfers": [transfer()],
}


def write_market(folder, **rows):
    for name, usual in USUAL.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, usual[0], lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows.get(name, usual))
    return folder


def market_files(folder, **rows):
    return read_market(write_market(folder, **rows), TODAY)
