"""Draws the manual's state diagrams from the transition tables: python -m tests.docs.diagrams"""

import re
from pathlib import Path

from app.domain.deals import DEAL_TRANSITIONS
from app.domain.offers import OFFER_TRANSITIONS

PAGE = Path(__file__).parents[2] / "docs" / "deals.md"
TABLES = {"deal": DEAL_TRANSITIONS, "offer": OFFER_TRANSITIONS}


def diagram(name):
    arrows = [f"    {old} --> {new}: {why}" for (old, new), why in TABLES[name].items()]
    return "\n".join(["```mermaid", "stateDiagram-v2", f"    %% {name}", *arrows, "```"])


def redrawn(page):
    return re.sub(r"```mermaid\n.*?%% (\w+)\n.*?```", lambda m: diagram(m[1]), page, flags=re.S)


if __name__ == "__main__":
    PAGE.write_text(redrawn(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
