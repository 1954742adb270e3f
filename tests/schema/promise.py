"""`python -m tests.schema.promise` makes today's schema the one that no change may break."""

import re
from pathlib import Path

from app.schema.root import schema

PROMISED = Path(__file__).with_name("promised.graphql")

if __name__ == "__main__":
    without_descriptions = re.sub(r'\s*""".*?"""', "", schema.as_str(), flags=re.S)
    PROMISED.write_text(without_descriptions + "\n", encoding="utf-8")
