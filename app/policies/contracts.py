"""Who sees a contract that waits for confirmation, and a club's own contracts."""

from functools import cache

from sqlalchemy import and_, false, func, or_, select, true

from app.db import tables
from app.db.statements import NOW, Condition, among
from app.domain.parties import NEGOTIATING_ROLES, Role, Tier
from app.domain.tenures import PAY_FIELDS
from app.policies.audiences import is_himself
from app.policies.holders import contract, person, with_holders
from app.policies.views import PARTY, Guarded, View, Viewer, shown, tier_reaches

_DATES = ("starts_on", "ends_on")


def _holds_him(viewer: Viewer) -> Condition:
    """A test of the request's own columns, so that their indexes serve."""
    request, tenure = tables.contract_request, tables.tenure
    if viewer not in NEGOTIATING_ROLES:
        return is_himself(viewer, request.c.professional_id)
    held = select(tenure.c.id).where(tenure.c.club_id == PARTY, tenure.c.until_at > NOW)
    return among(request.c.tenure_id, func.array(held.scalar_subquery()))


@cache
def contract_requests(viewer: Viewer) -> View:
    """The club that holds him learns who claims him, and not on what terms. Admins read no pay."""
    request = tables.contract_request
    asks = request.c.club_id == PARTY if viewer in NEGOTIATING_ROLES else false()
    is_admin = true() if viewer is Role.ADMIN else false()
    is_party = or_(asks, is_himself(viewer))
    dates = and_(tier_reaches(viewer, Tier.SPORTING), or_(is_party, is_admin))
    concerned = or_(asks, is_admin, _holds_him(viewer))
    return View(
        with_holders(request.join(person)),
        shown(request, "id", "professional_id", "club_id", "asked_at")
        | shown(request, *_DATES, when=dates)
        | shown(request, *PAY_FIELDS, when=and_(tier_reaches(viewer, Tier.FULL), is_party))
        | {"is_own_club": Guarded(request.c.club_id.is_not_distinct_from(contract.c.club_id))},
        and_(concerned, request.c.tenure_id.is_not_distinct_from(contract.c.id)),
    )


@cache
def own_contracts(viewer: Viewer) -> View:
    """A club's contracts and loans, past and to come. They tell of deals, which no scout sees."""
    tenure = tables.tenure
    own = tenure.c.club_id == PARTY if viewer in NEGOTIATING_ROLES else false()
    return View(
        tenure,
        shown(tenure, "id", "professional_id", "is_loan", "deal_id", *_DATES)
        | shown(tenure, *PAY_FIELDS, when=tier_reaches(viewer, Tier.FULL)),
        and_(own, tier_reaches(viewer, Tier.SPORTING)),
    )
