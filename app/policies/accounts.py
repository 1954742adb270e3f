"""Who sees seats, keys, invitations, claims and the audit trail, and which credentials hold."""

from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    and_,
    false,
    func,
    or_,
    select,
    true,
)

from app.db import tables
from app.db.columns import Ids
from app.db.statements import NOW, Condition
from app.domain.claims import ClaimState
from app.domain.parties import Role
from app.policies.views import PARTY, SEAT, Guarded, View, Viewer, shown

_credential, _seat, _user = tables.credential, tables.seat, tables.user
_invitation, _claim = tables.invitation, tables.claim

is_held = _seat.c.removed_at.is_(None)
_is_key = _credential.c.name.is_not(None)
_is_live = and_(
    _credential.c.revoked_at.is_(None),
    or_(_credential.c.expires_at.is_(None), _credential.c.expires_at > NOW),
)

VALID_CREDENTIALS = View(
    _credential.join(_seat),
    {
        "credential_id": Guarded(_credential.c.id),
        "key_expires_at": Guarded(_credential.c.expires_at, _is_key),
        **shown(_credential, "seat_id", "token_hash", "read_only"),
        **shown(_seat, "role", "party_id", "tier"),
    },
    and_(_is_live, is_held),
)

OWN_KEYS = View(
    _credential,
    shown(_credential, "id", "name", "read_only", "created_at", "expires_at", "revoked_at")
    | {"is_live": Guarded(_is_live)},
    and_(_credential.c.seat_id == SEAT, _is_key),
)

_seat_fields = {
    **shown(_seat, "id", "role", "party_id", "tier", "created_at"),
    **shown(_user, "email"),
    "has_password": Guarded(_seat.c.password_hash.is_not(None)),
    "has_totp": Guarded(_seat.c.totp_step.is_not(None)),
}
_own_seat = _seat.alias("own_seat")
# An inviter can accept his own invitation, so only a shared password shows whose a seat is.
OWN_SEATS = View(
    _seat.join(_user).join(_own_seat, _own_seat.c.user_id == _seat.c.user_id),
    _seat_fields | shown(_seat, "language"),
    and_(
        _own_seat.c.id == SEAT,
        is_held,
        or_(_seat.c.id == SEAT, _seat.c.password_hash == _own_seat.c.password_hash),
    ),
)


def oversees(viewer: Viewer) -> bool:
    return viewer is Role.ADMIN


def for_admins(viewer: Viewer) -> Condition:
    return true() if oversees(viewer) else false()


@cache
def seats(viewer: Viewer) -> View:
    """An owner sees his club's, and an admin all."""
    allowed = _seat.c.party_id == PARTY if viewer is Role.OWNER else for_admins(viewer)
    return View(_seat.join(_user), _seat_fields, and_(is_held, allowed))


_inviter = _seat.alias("inviter")
# An inviter holds the token, so it must not outlast his seat.
OPEN_INVITATIONS = View(
    _invitation.outerjoin(_inviter, _inviter.c.id == _invitation.c.invited_by),
    shown(_invitation, *_invitation.c.keys()),
    and_(
        _invitation.c.accepted_at.is_(None),
        _invitation.c.expires_at > NOW,
        _inviter.c.removed_at.is_(None),
    ),
)


@cache
def invitations(viewer: Viewer) -> View:
    """An owner sees his club's own, and an admin those of the admins."""
    by_admin, source = _invitation.c.by_admin, OPEN_INVITATIONS.source
    own = and_(_invitation.c.party_id == PARTY, ~by_admin)
    allowed = own if viewer is Role.OWNER else and_(for_admins(viewer), by_admin)
    fields = shown(_invitation, "id", "email", "role", "party_id", "expires_at")
    return View(source, fields, and_(OPEN_INVITATIONS.allowed, allowed))


def _is_taken() -> Condition:
    """Counts, as the planner might answer EXISTS by reading every seat."""
    agent, held = tables.agent, select(func.count()).where(is_held).correlate(_claim)
    by_id = held.where(_seat.c.party_id == _claim.c.party_id)
    same_licence = func.upper(agent.c.licence_number) == func.upper(_claim.c.licence_number)
    by_licence = held.where(_seat.c.party_id == agent.c.id, same_licence)
    return by_id.scalar_subquery() + by_licence.scalar_subquery() > 0


@cache
def claims(viewer: Viewer) -> View:
    """Anyone can type an address, so a claim counts only once its holder has confirmed it."""
    secret = ("token_hash", "password_hash")
    fields = shown(_claim, *(column.name for column in _claim.c if column.name not in secret))
    fields["is_taken"] = Guarded(_is_taken())
    confirmed = _claim.c.state != ClaimState.UNCONFIRMED.value
    return View(_claim, fields, and_(for_admins(viewer), confirmed))


@cache
def audit_trail(viewer: Viewer) -> View:
    audit = tables.audit
    return View(
        audit.outerjoin(_seat, _seat.c.id == audit.c.seat_id).outerjoin(_user),
        shown(audit, *audit.c.keys()) | shown(_seat, "role", "party_id") | shown(_user, "email"),
        for_admins(viewer),
    )


@cache
def audited_seats(viewer: Viewer) -> View:
    """Also those that were removed."""
    return View(_seat, shown(_seat, "id", "party_id"), for_admins(viewer))


def other_parties() -> ColumnElement[Any]:
    """Those in which the viewer has himself taken up a seat."""
    found = OWN_SEATS.select(OWN_SEATS.value("party_id"))
    return func.array(found.correlate(None).scalar_subquery(), type_=Ids)
