"""Who sees seats, keys and the audit trail, and which credentials hold."""

from functools import cache
from typing import Any

from sqlalchemy import BindParameter, Uuid, and_, bindparam, false, or_, true

from app.db import tables
from app.db.statements import NOW
from app.domain.parties import Role
from app.policies.views import Guarded, View, Viewer, shown

_credential, _seat, _user = tables.credential, tables.seat, tables.user
_SEAT: BindParameter[Any] = bindparam("seat", type_=Uuid)

VALID_CREDENTIALS = View(
    _credential.join(_seat),
    {
        "credential_id": Guarded(_credential.c.id),
        **shown(_credential, "seat_id", "token_hash"),
        **shown(_seat, "role", "party_id"),
    },
    and_(
        _credential.c.revoked_at.is_(None),
        or_(_credential.c.expires_at.is_(None), _credential.c.expires_at > NOW),
    ),
)

OWN_KEYS = View(
    _credential,
    shown(_credential, "id", "name", "created_at", "revoked_at"),
    and_(_credential.c.seat_id == _SEAT, _credential.c.name.is_not(None)),
)

_own_seat = _seat.alias("own_seat")
# An inviter can accept his own invitation, so only a shared password shows whose a seat is.
OWN_SEATS = View(
    _seat.join(_own_seat, _own_seat.c.user_id == _seat.c.user_id),
    shown(_seat, "id", "role", "party_id", "created_at"),
    and_(
        _own_seat.c.id == _SEAT,
        or_(_seat.c.id == _SEAT, _seat.c.password_hash == _own_seat.c.password_hash),
    ),
)


@cache
def audit_trail(viewer: Viewer) -> View:
    audit = tables.audit
    return View(
        audit.outerjoin(_seat, _seat.c.id == audit.c.seat_id).outerjoin(_user),
        shown(audit, *audit.c.keys()) | shown(_seat, "role", "party_id") | shown(_user, "email"),
        true() if viewer is Role.ADMIN else false(),
    )
