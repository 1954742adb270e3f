"""Who sees what of a person."""

from functools import cache

from sqlalchemy import and_, false, func, or_, select, true

from app.db import tables
from app.db.statements import NOW, Condition, among
from app.domain.parties import CLUB_ROLES, NEGOTIATING_ROLES, Role
from app.domain.people import ProfileType
from app.domain.strategy import LEAST_TIER, DataType
from app.domain.words import DealType
from app.policies import holders
from app.policies.audiences import (
    is_insider,
    sees,
    sees_dates,
    sees_last_day,
    sees_profile,
)
from app.policies.holders import contract, in_free_window, loan, owner, person, today, with_holders
from app.policies.views import (
    PARTY,
    Guarded,
    Indexing,
    Options,
    View,
    Viewer,
    age_on,
    likely,
    shown,
    tier_reaches,
)


def fitting_types(viewer: Viewer) -> dict[DealType, Condition]:
    """`deal_types_for` as SQL, for filters. A property test holds the two equal."""
    contracted = contract.c.id.is_not(None)
    return {
        DealType.PERMANENT: contracted,
        DealType.LOAN: and_(contracted, person.c.profile_type == ProfileType.PLAYER.value),
        DealType.FREE: or_(holders.is_unattached, and_(in_free_window, sees_last_day(viewer))),
        DealType.RENEWAL: and_(contracted, is_insider(viewer)),
    }


def _sees_release_clause(viewer: Viewer) -> Condition:
    told = among(PARTY, contract.c.release_disclosed_to) if viewer in NEGOTIATING_ROLES else false()
    in_force = and_(
        func.coalesce(contract.c.release_from, today) <= today,
        func.coalesce(contract.c.release_until, today) >= today,
    )
    within_tier = tier_reaches(viewer, LEAST_TIER[DataType.SALARY])
    return and_(or_(sees(viewer, DataType.SALARY), and_(within_tier, told)), in_force)


def fields(viewer: Viewer) -> dict[str, Guarded]:
    """For rows whose profile the viewer sees."""
    last_day = sees_last_day(viewer)
    keeper = true() if viewer is Role.ADMIN else is_insider(viewer)
    borrowers_country = select(tables.club.c.country).where(tables.club.c.id == loan.c.club_id)
    return {
        **shown(person, "id", "name", "arabic_name", "sort_name", "profile_type", "born_on"),
        **shown(person, "position", "nationalities", "foot", "height_cm", "vouched", "created_at"),
        **shown(person, "training"),
        **shown(person, "value_amount", "value_currency", when=sees(viewer, DataType.VALUATION)),
        **shown(person, "email", "phone", when=sees(viewer, DataType.CONTACT)),
        **shown(person, "fitness", "medical_note", when=sees(viewer, DataType.MEDICAL)),
        **shown(person, "has_seat", when=keeper),
        **shown(contract, "club_id"),
        **shown(contract, "salary_amount", "salary_currency", when=sees(viewer, DataType.SALARY)),
        **shown(contract, "release_amount", "release_currency", when=_sees_release_clause(viewer)),
        **shown(contract, "end_asked_by", when=false() if viewer is Role.SCOUT else keeper),
        "deal_types": Options(fitting_types(viewer)),
        "search_keys": Guarded(tables.name_keys(person)),
        "age": Guarded(age_on(today, person.c.born_on)),
        "club_country": Guarded(owner.c.country),
        "owner_id": Guarded(contract.c.club_id),
        "competition_id": Guarded(owner.c.competition_id),
        "loan_club_id": Guarded(loan.c.club_id),
        "loan_club_country": Guarded(borrowers_country.correlate(loan).scalar_subquery()),
        "loan_ends_on": Guarded(loan.c.ends_on, sees_dates(viewer, loan.c.club_id == PARTY)),
        "contract_starts_on": Guarded(contract.c.starts_on, and_(is_insider(viewer), last_day)),
        "contract_ends_on": Guarded(contract.c.ends_on, last_day),
        "free_window_opens_on": Guarded(
            holders.window_opens_on, and_(holders.has_window, last_day)
        ),
        "in_free_window": Guarded(in_free_window, last_day),
        "is_insider": Guarded(is_insider(viewer)),
        "is_unkept": Guarded(holders.is_unkept, keeper),
    }


@cache
def people(viewer: Viewer) -> View:
    return View(with_holders(person), fields(viewer), sees_profile(viewer))


@cache
def people_with_asking(viewer: Viewer) -> View:
    """Also what his club asks for him, where it lists him and the viewer sees that."""
    listing = tables.listing
    his = and_(listing.c.professional_id == person.c.id, listing.c.withdrawn_at.is_(None))
    source = with_holders(person).outerjoin(
        listing, and_(his, likely(listing.c.club_id == contract.c.club_id))
    )
    listed = sees(viewer, DataType.LISTING)
    asking = shown(listing, "asking_amount", "asking_currency", when=listed)
    return View(source, fields(viewer) | asking, sees_profile(viewer), Indexing())


@cache
def squads(viewer: Viewer) -> View:
    """People by `squad_id`. During a loan he is in two."""
    held = tables.tenure.alias("held")
    # Implied by `holds`, but it is what keeps the index off those who have left.
    stays = held.c.until_at > NOW
    members = held.join(
        person, and_(person.c.id == held.c.professional_id, stays, holders.holds(held))
    )
    squad = {"squad_id": Guarded(held.c.club_id), "sort_name": Guarded(held.c.person_sort_name)}
    return View(with_holders(members), fields(viewer) | squad, sees_profile(viewer))


@cache
def own_squad(viewer: Viewer) -> View:
    """The names in a club's own squad. It sees them all, so the tenures alone are read."""
    held = tables.tenure
    own = held.c.club_id == PARTY if viewer in CLUB_ROLES else false()
    names = "name", "arabic_name", "sort_name", "born_on"
    copies = {name: Guarded(held.c[f"person_{name}"]) for name in names} | shown(held, "is_loan")
    stays = and_(own, held.c.until_at > NOW, holders.holds(held))
    return View(held, copies | {"id": Guarded(held.c.professional_id)}, stays)


@cache
def names() -> View:
    """What anyone in a deal or a mandate with him sees. Only for ids read from such a row."""
    return View(person, shown(person, "id", "name", "profile_type"))


@cache
def permissions(viewer: Viewer) -> View:
    """The owning club's, which the person and his agent also read."""
    permission = tables.permission
    current = permission.c.club_id == contract.c.club_id
    allowed = false() if viewer is Role.SCOUT else and_(current, is_insider(viewer))
    source = with_holders(permission.join(person))
    return View(source, shown(permission, *permission.c.keys()), allowed)
