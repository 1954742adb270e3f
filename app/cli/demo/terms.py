"""Money and terms, as the API takes them."""

from datetime import date
from decimal import Decimal

from app.cli.demo.client import Json


def euros(amount: int) -> Json:
    return {"amount": str(amount), "currency": "EUR"}


def percent_of(money: Json, percent: int) -> int:
    return int(Decimal(money["amount"])) * percent // 100


def summer(today: date, years_ahead: int) -> date:
    """The day on which contracts usually end."""
    return date(today.year + years_ahead, 6, 30)


def fee(amount: int, *extras: Json) -> Json:
    lines = [{"fixedFee": {"amount": str(amount)}}, *extras]
    return {"dealType": "PERMANENT", "currency": "EUR", "lines": lines}


def instalments(total: int) -> Json:
    return {"instalments": {"total": str(total), "count": 3, "everyMonths": 12}}


def add_on(amount: int, trigger: str) -> Json:
    return {"addOn": {"amount": str(amount), "trigger": trigger, "times": 3}}


def sell_on(percent: int) -> Json:
    return {"sellOn": {"percent": str(percent), "basis": "PROFIT"}}


def contract(today: date, salary: int, signing_bonus: int) -> Json:
    return {
        "dealType": "PERMANENT",
        "currency": "EUR",
        "startsOn": today,
        "endsOn": summer(today, 4),
        "lines": [
            {"salary": {"amount": str(salary), "per": "YEAR"}},
            {"signingBonus": {"amount": str(signing_bonus)}},
        ],
    }
