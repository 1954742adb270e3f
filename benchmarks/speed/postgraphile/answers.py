"""PostGraphile's answers, rewritten in the shape of Mercato's."""

from datetime import datetime
from typing import Any

_MONEY = ("asking", "marketValue", "yearlySalary")
_LINE_FIELDS = ("amount", "trigger", "percent", "basis")


def as_mercato(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(as_mercato, value))
    if not isinstance(value, dict):
        return value
    row = {key: as_mercato(each) for key, each in value.items()}
    for name in _MONEY:
        if f"{name}Amount" in row:
            money = {"amount": row.pop(f"{name}Amount"), "currency": row.pop(f"{name}Currency")}
            row[name] = money if any(money.values()) else None
    if "updatedAt" in row:
        row["updatedAt"] = datetime.fromisoformat(row["updatedAt"]).isoformat()
    if "latestOffer" in row:
        row["clubLeg"] = {"latestOffer": row.pop("latestOffer")}
    if "terms" in row:
        lines = [_line(*kind) for line in row["terms"]["lines"] for kind in line.items()]
        row["terms"] = {"currency": row["terms"]["currency"], "lines": lines}
    return row


def _line(kind: str, stored: dict[str, Any]) -> dict[str, Any]:
    fields = {name: stored[name] for name in _LINE_FIELDS if stored.get(name)}
    return {"__typename": f"{kind[0].upper()}{kind[1:]}Line", **fields}
