"""Runs operations: planned once, held to limits, then resolved a level at a time.

A field is one of three kinds:

- With no resolver, it reads the attribute of its Python name from the parent.
- With `metadata={BATCH: True}`, its resolver gets every parent at that place in the operation as
  `root`, and returns one result for each. Below an interface it is called once for each concrete
  type that is present.
- Any other resolver is called for one parent at a time.

A batch field with no arguments may give `metadata[SHORTCUT]`, which is then called in place of its
resolver. `metadata[USES]` names the attributes of the parent that a resolver uses; without it, any
may be. A parent that was read with a joinable field's value has it as an attribute, and then the
field reads nothing.

An operation may hold only a few fields that have `metadata[SEARCHES]`.
A field that is given an oversized or unstorable variable is refused without being resolved.
A `Refusal` is an error, unless the field's `metadata[ON_REFUSAL]` makes an answer of it.

Only a raised exception is an error. One that is returned is a value like any other.
"""

from app.schema.execution.limits import SEARCHES
from app.schema.execution.plan import BATCH, ON_REFUSAL, SHORTCUT, USES, Shortcut
from app.schema.execution.schema import Schema

__all__ = ["BATCH", "ON_REFUSAL", "SEARCHES", "SHORTCUT", "USES", "Schema", "Shortcut"]
