"""Invents clubs and players. They are the same on every run, but dated from today."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import cycle
from random import Random

from app.cli.demo.client import Json
from app.cli.demo.terms import euros, summer
from app.domain.calendar import DAY, add_months

SELLER, BUYER, RIVAL = "Atlético Puerto Alto", "Northbridge Rovers", "Unione Valdora"
FRENCH = "Olympique Saint-Véran"
STAR, AGENT, CLAIMANT = "Iñaki Valderán", "Marguerite Oyelaran", "Tobias Reinhollt"

_CLUBS = {
    SELLER: "ES",
    BUYER: "GB-ENG",
    RIVAL: "IT",
    FRENCH: "FR",
    "Eintracht Mühlenau": "DE",
    "نادي نجم الواحة": "SA",
}
# Eleven given names and ten family names, which pair up in 110 ways before one repeats.
_NAMES = {
    "ES": (
        "Álvaro Martín Rubén Óscar Adrián Nicolás Jesús Andrés Héctor Joaquín Unai",
        "Olmeña Cardeñal Zubiarán Peñalar Montalbo Arrieza Quintañal Solórzar Ibarzo Lozanés",
    ),
    "GB-ENG": (
        "Callum Marcus Toby Ellis Rhys Jude Owen Felix Reuben Alfie Kieran",
        "Ashcombe Thornleigh Penhallow Brackwell Oakhurst Marlock Denwick Haverly Stroude Wickmoor",
    ),
    "IT": (
        "Niccolò Marco Dario Elia Tommaso Giosuè Pietro Fabio Enea Lorenzo Ettore",
        "Valdrighi Castellòn Brunavi Serrafonte Montefusa Calderè Tessarò Lunardesi Orsavi Piavolo",
    ),
    "FR": (
        "Théo Maël Loïc Aurélien Noé Benoît Rémi Gaël Jérôme Léandre Côme",
        "Marécourt Desrosières Vaugrenier Lenoël Clairefond Aubrèze Tréval Soubrène Gaudrel Fayère",
    ),
    "DE": (
        "Jörg Lennart Björn Marius Til Sören Jannik Günter Malte Henning Rüdiger",
        "Grünwaldt Eichröder Weißbrück Falkenried Löwenau Tannhöfer Rehbühl Kaltmöhr Ostried Fürle",
    ),
    "SA": (
        "سالم يوسف فهد إبراهيم طارق أحمد ناصر خالد مازن زياد هشام",
        "الواحي النخلاوي السهيلاني الرملاوي الكثباني الغديري السدراني الفجراوي المرجاني الينبوعي",
    ),
}
_POSITIONS = ("GK", "GK", "RB", "CB", "CB", "CB", "LB", "DM", "CM", "CM", "AM", "RW", "LW", "CF")
_LEAVERS = 2
_SHARE_OF_FOREIGNERS = 0.3


@dataclass(frozen=True)
class Player:
    profile: Json
    contract: Json


@dataclass(frozen=True)
class Club:
    name: str
    country: str
    squad: list[Player]


def invent_clubs(today: date) -> list[Club]:
    dice = Random(11)
    names = {country: _names_of(country) for country in _NAMES}
    clubs = []
    for name, home in _CLUBS.items():
        leavers = dice.sample(range(len(_POSITIONS)), _LEAVERS)
        squad = []
        for number, position in enumerate(_POSITIONS):
            country = dice.choice(list(names)) if dice.random() < _SHARE_OF_FOREIGNERS else home
            profile = _profile(dice, today, next(names[country]), country, position)
            ends_on = _soon(today) if number in leavers else summer(today, dice.randint(2, 4))
            squad.append(_player(profile, dice.randint(4, 60) * 250_000, ends_on))
        clubs.append(Club(name, home, squad))
    return clubs


def invent_star(today: date) -> Player:
    return _player(_profile(Random(9), today, STAR, "ES", "CF"), 22_000_000, summer(today, 2))


def _names_of(country: str) -> Iterator[str]:
    given, family = (cycle(names.split()) for names in _NAMES[country])
    return map("{} {}".format, given, family)


def _soon(today: date) -> date:
    """The end of a month near enough to put a player in his free window."""
    return add_months(today.replace(day=1), 4) - DAY


def _profile(dice: Random, today: date, name: str, country: str, position: str) -> Json:
    return {
        "name": name,
        "position": position,
        "nationalities": [country],
        "bornOn": today - timedelta(days=dice.randint(19 * 365, 33 * 365)),
        "foot": "LEFT" if position.startswith("L") else dice.choice(("RIGHT", "RIGHT", "BOTH")),
        "heightCm": dice.randint(170, 186) + (10 if position in ("GK", "CB") else 0),
    }


def _player(profile: Json, value: int, ends_on: date) -> Player:
    contract = {"endsOn": ends_on, "yearlySalary": euros(value // 20)}
    return Player(profile | {"marketValue": euros(value)}, contract)
