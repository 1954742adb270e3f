"""Who sees what of a person and his listings, by his club's strategy and the viewer's tier."""

from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Date,
    FromClause,
    Integer,
    Text,
    and_,
    case,
    cast,
    exists,
    false,
    func,
    literal,
    literal_column,
    or_,
    true,
)
from sqlalchemy.dialects.postgresql import array

from app.db import tables
from app.db.statements import NOW, Condition, among
from app.domain.calendar import ADULT_AGE, FREE_WINDOW_MONTHS, NO_CLUB_ZONE
from app.domain.parties import CLUB_ROLES, NEGOTIATING_ROLES, Role, tier_of
from app.domain.people import ProfileType
from app.domain.strategy import LEAST_TIER, Audience, DataType
from app.domain.words import DealType
from app.policies.deals import has_reached_person
from app.policies.mandates import mandate_runs
from app.policies.views import PARTY, Guarded, View, Viewer, shown

_person, _listing = tables.professional, tables.listing
_contract, _loan = tables.tenure.alias("contract"), tables.tenure.alias("loan")
_club = tables.club.alias("owner")


def _holds(tenure: FromClause) -> Condition:
    return and_(tenure.c.from_at <= NOW, tenure.c.until_at > NOW)


def _with_holders(people: FromClause) -> FromClause:
    def his(tenure: FromClause) -> Condition:
        return and_(tenure.c.professional_id == _person.c.id, _holds(tenure))

    return (
        people.outerjoin(_contract, and_(his(_contract), ~_contract.c.is_loan))
        .outerjoin(_club, _club.c.id == _contract.c.club_id)
        .outerjoin(_loan, and_(his(_loan), _loan.c.is_loan))
    )


def _interval(text: str) -> ColumnElement[Any]:
    return literal_column(f"interval '{text}'")


_today = cast(func.timezone(func.coalesce(_club.c.time_zone, NO_CLUB_ZONE), NOW), Date)
_is_adult = or_(
    _person.c.born_on.is_(None), _person.c.born_on <= _today - _interval(f"{ADULT_AGE} years")
)
_day_after_contract = _contract.c.ends_on + _interval("1 day")
_window_opens_on = cast(_day_after_contract - _interval(f"{FREE_WINDOW_MONTHS} months"), Date)
_has_window = _contract.c.followed_by.is_(None)
_in_free_window = and_(_has_window, _window_opens_on <= _today)
_is_unattached = and_(_contract.c.id.is_(None), _person.c.vouched)


def _is_himself(viewer: Viewer) -> Condition:
    """The person, or his agent while the mandate runs."""
    if viewer is Role.AGENT:
        mandate = tables.mandate
        his = and_(mandate.c.professional_id == _person.c.id, mandate.c.agent_id == PARTY)
        return exists().where(his, mandate_runs(mandate)).correlate_except(mandate)
    return _person.c.id == PARTY if viewer is Role.PROFESSIONAL else false()


def _is_insider(viewer: Viewer) -> Condition:
    return _contract.c.club_id == PARTY if viewer in CLUB_ROLES else _is_himself(viewer)


def _is_counterparty(viewer: Viewer, data_type: DataType) -> Condition:
    # What a scout saw as a counterparty would tell him of a deal.
    if viewer not in NEGOTIATING_ROLES:
        return false()
    deal = tables.deal.alias("granting")
    granting = exists().where(
        deal.c.professional_id == _person.c.id,
        deal.c.acquiring_club_id == PARTY,
        deal.c.counterparty_until > NOW,
        or_(_contract.c.id.is_(None), deal.c.owning_club_id == _contract.c.club_id),
    )
    if data_type is DataType.CONTACT:
        granting = granting.where(has_reached_person(deal))
    return granting.correlate_except(deal)


def _in_audience(viewer: Viewer, data_type: DataType, audience: ColumnElement[Any]) -> Condition:
    for_clubs = audience.in_([Audience.PUBLIC.value, Audience.CLUBS.value])
    public = and_(audience == Audience.PUBLIC.value, _is_adult)
    if viewer in CLUB_ROLES:
        counterparty = audience == Audience.COUNTERPARTY.value
        within = or_(for_clubs, and_(counterparty, _is_counterparty(viewer, data_type)))
        return and_(within, _is_adult) if data_type is DataType.CONTACT else within
    if viewer is Role.ADMIN:
        # The admins keep the records that no member keeps.
        unkept = ~func.coalesce(_club.c.is_member, _person.c.has_seat)
        return or_(public, and_(for_clubs, unkept))
    return public


def _tier_allows(viewer: Viewer, data_type: DataType) -> bool:
    return tier_of(viewer) >= LEAST_TIER[data_type]


def _sees(viewer: Viewer, data_type: DataType) -> Condition:
    if not _tier_allows(viewer, data_type):
        return false()
    name = tables.audience_column(data_type)
    audience = func.coalesce(_club.c[name], _person.c[name])
    return or_(_is_insider(viewer), _in_audience(viewer, data_type, audience))


def _sees_profile(viewer: Viewer) -> Condition:
    if viewer is Role.ADMIN:
        return true()
    borrows = _loan.c.club_id == PARTY if viewer in CLUB_ROLES else false()
    return or_(_sees(viewer, DataType.PROFILE), borrows)


def _deal_types(fits: dict[DealType, Condition]) -> Guarded:
    return Guarded(array([case((fit, kind.value)) for kind, fit in fits.items()], type_=Text))


def _fitting_types(viewer: Viewer) -> dict[DealType, Condition]:
    """`deal_types_for` as SQL, for filters. A property test holds the two equal."""
    contracted = _contract.c.id.is_not(None)
    return {
        DealType.PERMANENT: contracted,
        DealType.LOAN: and_(contracted, _person.c.profile_type == ProfileType.PLAYER.value),
        DealType.FREE: or_(_is_unattached, and_(_in_free_window, _sees_last_day(viewer))),
        DealType.RENEWAL: and_(contracted, _is_insider(viewer)),
    }


def _sees_last_day(viewer: Viewer) -> Condition:
    """A club cannot hide his right to leave."""
    contract = _sees(viewer, DataType.CONTRACT)
    return or_(contract, _in_free_window) if viewer in CLUB_ROLES else contract


def _fields(viewer: Viewer) -> dict[str, Guarded]:
    """For rows whose profile the viewer sees."""
    is_club = viewer in CLUB_ROLES
    contract, salary = _sees(viewer, DataType.CONTRACT), _sees(viewer, DataType.SALARY)
    last_day = _sees_last_day(viewer)
    loan_end = or_(contract, _loan.c.club_id == PARTY) if is_club else contract
    disclosed = among(PARTY, _contract.c.release_disclosed_to)
    release = or_(salary, disclosed) if viewer in NEGOTIATING_ROLES else salary
    in_force = and_(
        func.coalesce(_contract.c.release_from, _today) <= _today,
        func.coalesce(_contract.c.release_until, _today) >= _today,
    )
    keeper = true() if viewer is Role.ADMIN else _is_insider(viewer)
    age = cast(func.date_part("year", func.age(_today, _person.c.born_on)), Integer)
    return {
        **shown(_person, "id", "name", "sort_name", "search_keys", "profile_type", "born_on"),
        **shown(_person, "position", "nationalities", "foot", "height_cm", "vouched", "created_at"),
        **shown(_person, "value_amount", "value_currency", when=_sees(viewer, DataType.VALUATION)),
        **shown(_person, "email", when=_sees(viewer, DataType.CONTACT)),
        **shown(_person, "has_seat", when=keeper),
        **shown(_contract, "club_id"),
        **shown(_contract, "salary_amount", "salary_currency", when=salary),
        **shown(_contract, "release_amount", "release_currency", when=and_(release, in_force)),
        **shown(_contract, "end_asked_by", when=false() if viewer is Role.SCOUT else keeper),
        "deal_types": _deal_types(_fitting_types(viewer)),
        "age": Guarded(age),
        "club_country": Guarded(_club.c.country),
        "loan_club_id": Guarded(_loan.c.club_id),
        "loan_ends_on": Guarded(_loan.c.ends_on, loan_end),
        "contract_ends_on": Guarded(_contract.c.ends_on, last_day),
        "free_window_opens_on": Guarded(_window_opens_on, and_(_has_window, last_day)),
        "in_free_window": Guarded(_in_free_window, last_day),
        "is_insider": Guarded(_is_insider(viewer)),
    }


@cache
def people(viewer: Viewer) -> View:
    return View(_with_holders(_person), _fields(viewer), _sees_profile(viewer))


@cache
def people_with_asking(viewer: Viewer) -> View:
    """Also what his club asks for him, where it lists him and the viewer sees that."""
    his = and_(_listing.c.professional_id == _person.c.id, _listing.c.withdrawn_at.is_(None))
    source = _with_holders(_person).outerjoin(
        _listing, and_(his, _listing.c.club_id == _contract.c.club_id)
    )
    listed = _sees(viewer, DataType.LISTING)
    asking = shown(_listing, "asking_amount", "asking_currency", when=listed)
    return View(source, _fields(viewer) | asking, _sees_profile(viewer))


@cache
def squads(viewer: Viewer) -> View:
    """People by `squad_id`. During a loan he is in two."""
    held = tables.tenure.alias("held")
    members = held.join(_person, and_(_person.c.id == held.c.professional_id, _holds(held)))
    fields = _fields(viewer) | {"squad_id": Guarded(held.c.club_id)}
    return View(_with_holders(members), fields, _sees_profile(viewer))


@cache
def names() -> View:
    """What anyone in a deal or a mandate with him sees. Only for ids read from such a row."""
    return View(_person, shown(_person, "id", "name", "profile_type"))


_by_club = _listing.c.club_id.is_not(None)
_is_active = and_(
    _listing.c.withdrawn_at.is_(None),
    or_(
        _listing.c.club_id == _contract.c.club_id,
        and_(~_by_club, or_(_is_unattached, _in_free_window)),
    ),
)


def _listed_types(viewer: Viewer) -> Guarded:
    """Those open to him, narrowed to the one that the listing names."""
    named = _listing.c.policy.op("->>", return_type=Text)(literal("deal_type"))
    only = case((_by_club, named), else_=DealType.FREE.value)
    return _deal_types(
        {
            kind: and_(fit, func.coalesce(only, kind.value) == kind.value)
            for kind, fit in _fitting_types(viewer).items()
        }
    )


@cache
def listings(viewer: Viewer, *, past_too: bool = False) -> View:
    """His own listing follows his own strategy, whatever his club's is."""
    own_audience = _person.c[tables.audience_column(DataType.LISTING)]
    sees_own = or_(_is_himself(viewer), _in_audience(viewer, DataType.LISTING, own_audience))
    sees = or_(and_(_by_club, _sees(viewer, DataType.LISTING)), and_(~_by_club, sees_own))
    allowed = and_(_is_active, _sees_profile(viewer), sees)
    if past_too:
        lister = _listing.c.club_id == PARTY if viewer in CLUB_ROLES else _is_himself(viewer)
        allowed = or_(allowed, lister)
    # A former club keeps its old listing, and nothing of the person with it.
    fields = ({} if past_too else _fields(viewer)) | shown(_listing, *_listing.c.keys())
    if not past_too:
        fields |= {"created_at": fields["published_at"], "deal_types": _listed_types(viewer)}
    source = _with_holders(_listing.join(_person))
    return View(source, fields, allowed if _tier_allows(viewer, DataType.LISTING) else false())


@cache
def permissions(viewer: Viewer) -> View:
    """The owning club's, which the person and his agent also read."""
    permission = tables.permission
    current = permission.c.club_id == _contract.c.club_id
    allowed = false() if viewer is Role.SCOUT else and_(current, _is_insider(viewer))
    source = _with_holders(permission.join(_person))
    return View(source, shown(permission, *permission.c.keys()), allowed)
