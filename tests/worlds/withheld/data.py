"""Secrets about people: each type of data by audience and by tier, and who exists at all."""

from datetime import date
from uuid import UUID

from tests.api.negotiation.stories import publish
from tests.support.market import eur
from tests.worlds import pivots
from tests.worlds.cast import HIDING_AUDIENCES, STRATEGIES, keeper_with
from tests.worlds.pivots import AMOUNTS, WORDS
from tests.worlds.secret import only_when_varied, secret
from tests.worlds.viewers import (
    ADMINS,
    AUDIENCES,
    AUDITOR,
    CLUBS,
    NOBODY,
    PLAYERS_SIDE,
    dealers,
    reading,
    staff,
)


async def _move_last_day(cast, person, day, *, is_loan=False):
    # No mutation edits a tenure.
    await cast.sql.execute(
        """UPDATE tenure SET ends_on = $2, signed_ends_on = $2,
               until_at = until_at + ($2::date - ends_on) * interval '1 day'
           WHERE professional_id = $1 AND is_loan = $3""",
        UUID(cast[person].id),
        date.fromisoformat(day),
        is_loan,
    )


async def _update(cast, keeper, person, **changes):
    await cast[keeper].professional_update(professional_id=cast[person], changes=changes)


async def _listing(cast, varied, keeper, person):
    listing = cast[f"listing_of_{person}"]
    changes = {"asking": eur(AMOUNTS[varied]), "note": WORDS[varied]}
    # The player's policy decides which of the other secrets' bids are trayed.
    if person != "player":
        changes["policy"] = {"dealType": ("PERMANENT", "LOAN")[varied]}
    await cast[keeper].listing_update(id=listing, **changes)


async def _contract(cast, varied, keeper, person):
    await _move_last_day(cast, person, pivots.LAST_DAYS[varied])


async def _valuation(cast, varied, keeper, person):
    await _update(cast, keeper, person, marketValue=eur(AMOUNTS[varied]))


async def _contact(cast, varied, keeper, person):
    email, phone = ("ashby@example.test", pivots.ADDRESS)[varied], f"+34 600 000 00{varied:d}"
    await _update(cast, keeper, person, email=email, phone=phone)


async def _salary(cast, varied, keeper, person):
    await cast.sql.execute(
        """UPDATE tenure SET salary_amount = $2, salary_currency = 'EUR',
               release_amount = $2, release_currency = 'EUR'
           WHERE professional_id = $1 AND NOT is_loan""",
        UUID(cast[person].id),
        AMOUNTS[varied],
    )


async def _medical(cast, varied, keeper, person):
    fitness = ("FIT", "INJURED")[varied]
    await _update(cast, keeper, person, fitness=fitness, medicalNote=WORDS[varied])


# The rules, written out again: each type's least tier and default audience.
_TYPES = {
    "LISTING": (_listing, "SPORTING", "CLUBS"),
    "CONTRACT": (_contract, "SPORTING", "CLUBS"),
    "VALUATION": (_valuation, "SPORTING", "CLUBS"),
    "CONTACT": (_contact, "FULL", "COUNTERPARTY"),
    "SALARY": (_salary, "FULL", "NOBODY"),
    "MEDICAL": (_medical, "FULL", "NOBODY"),
}


def _declare_data(name, data_type, circle, keeper, person):
    happen, tier, _ = _TYPES[data_type]
    root = "listings" if data_type == "LISTING" else "professionals"
    secret(circle & reading(tier), keeper, root, name, keeper=keeper, person=person)(happen)


for _type, (_, _, _default) in _TYPES.items():
    _insiders = staff("seller") | PLAYERS_SIDE
    _declare_data(
        f"own_{_type.lower()}", _type, _insiders | AUDIENCES[_default], "seller", "player"
    )
    for _at, _strategy in enumerate(STRATEGIES):
        _name, _circle = f"{_type}_for_{_strategy[_type]}".lower(), AUDIENCES[_strategy[_type]]
        _declare_data(_name, _type, _circle, f"keeper_{_at}", f"kept_{_at}")

_declare_data("contact_of_a_minor", "CONTACT", NOBODY, "open_club", "minor")
_declare_data(
    "contact_before_he_is_reached",
    "CONTACT",
    staff("seller") | {"unreached_player"},
    "seller",
    "unreached_player",
)
_declare_data(
    "salary_disclosed_to_the_buyer",
    "SALARY",
    staff("seller") | dealers("buyer") | {"unreached_player"},
    "seller",
    "unreached_player",
)
_declare_data("salary_of_a_borrowed_player", "SALARY", NOBODY, "close_club", "lent")
_declare_data("salary_of_a_player_in_exchange", "SALARY", staff("buyer"), "buyer", "makeweight")
_declare_data("medical_of_a_free_agent", "MEDICAL", {"free_agent"}, "free_agent", "free_agent")


def _profile(varied):
    return {
        "bornOn": pivots.BIRTHDAYS[varied],
        "position": ("CF", "GK")[varied],
        "nationalities": [("ES", "BR")[varied]],
        "foot": ("RIGHT", "LEFT")[varied],
        "heightCm": pivots.HEIGHTS[varied],
    }


async def _hidden_profile(cast, varied, audience):
    await _update(cast, f"hider_{audience}", f"hidden_{audience}", **_profile(varied))


@only_when_varied
async def _newcomer(cast, club, **profile):
    profile = {"name": WORDS[1], **_profile(True), "marketValue": eur(AMOUNTS[1]), **profile}
    contract = {"clubId": cast[club].id, "endsOn": pivots.LAST_DAYS[0]}
    created = await cast[club].professional_create(profile=profile, contract=contract)
    await publish(cast[club], created.professional, asking=eur(AMOUNTS[0]))


for _audience in HIDING_AUDIENCES:
    _hider, _circle, _for = f"hider_{_audience}", AUDIENCES[_audience], _audience.lower()
    secret(_circle | ADMINS, _hider, "professionals", f"profile_for_{_for}", audience=_audience)(
        _hidden_profile
    )
    # Nobody has bid for the newcomer, so he has no counterparty.
    _circle = _circle if _audience == "CLUBS" else NOBODY
    secret(_circle | ADMINS, _hider, "professionals", f"existence_for_{_for}", club=_hider)(
        _newcomer
    )

secret(
    staff(*CLUBS) | ADMINS,
    "open_club",
    "professionals",
    "existence_of_a_minor",
    club="open_club",
    bornOn="2011-02-03",
)(_newcomer)


@secret(staff(*CLUBS) & reading("SPORTING") | AUDITOR, "seller", "listings")
@only_when_varied
async def that_he_is_listed(cast):
    await publish(cast.seller, cast.sought, asking=eur(AMOUNTS[0]))


@secret(AUDITOR, "leaver", "listings")
async def a_listing_that_he_hides_from_his_club(cast, varied):
    await cast.leaver.visibility_set(data_type="LISTING", audience="NOBODY")
    if varied:
        await publish(cast.leaver, cast.leaver, note=WORDS[1])


@secret(AUDITOR, f"keeper_{keeper_with('LISTING', 'NOBODY')}", "listings")
@only_when_varied
async def a_listing_for_nobody(cast):
    keeper = cast[f"keeper_{keeper_with('LISTING', 'NOBODY')}"]
    await publish(keeper, cast.unlisted, asking=eur(AMOUNTS[0]))


@secret(staff(*CLUBS) & reading("SPORTING"), "rival", "professionals")
async def that_his_free_window_is_open(cast, varied):
    await _move_last_day(cast, "spare", ("2030-06-30", "2027-06-30")[varied])


@secret(staff("rival") & reading("SPORTING"), "rival", "professionals")
async def the_end_of_a_loan(cast, varied):
    await _move_last_day(cast, "lent", pivots.LOAN_ENDS[varied], is_loan=True)


@secret(dealers("seller") | ADMINS | {"unreached_player"}, "seller", "professionals")
@only_when_varied
async def a_proposal_to_end_a_contract(cast):
    await cast.seller.contract_end_propose(professional_id=cast.unreached_player)


async def _state_contract(cast, club, person, last_day, **more):
    contract = {"clubId": cast[club].id, "endsOn": last_day, **more}
    await cast[club].contract_record(professional_id=cast[person], contract=contract)


@secret(dealers("seller") | ADMINS | {"unreached_player"}, "seller", "contractRequests")
@only_when_varied
async def an_extension_that_waits(cast):
    await _state_contract(cast, "seller", "unreached_player", pivots.LAST_DAYS[1])


@secret(dealers("rival") | PLAYERS_SIDE | ADMINS, "rival", "contractRequests")
async def the_last_day_that_a_claimant_states(cast, varied):
    await _state_contract(cast, "rival", "player", pivots.LAST_DAYS[varied])


@secret(dealers("rival") & reading("FULL") | {"free_agent"}, "rival", "contractRequests")
async def the_pay_that_a_claimant_states(cast, varied):
    pay = dict.fromkeys(("yearlySalary", "releaseClause"), eur(AMOUNTS[varied]))
    await _state_contract(cast, "rival", "free_agent", pivots.DAY, **pay)


@secret(dealers("seller") | PLAYERS_SIDE | AUDITOR, "seller", "professionals")
@only_when_varied
async def a_permission_for_another_club(cast):
    await cast.seller.permission_grant(professional_id=cast.player, club_ids=[cast.outsider.id])


@secret(AUDITOR, "suitor", "professionals")
async def a_release_clause_shown_to_another_club(cast, varied):
    await _salary(cast, False, "seller", "sought")
    if varied:
        await cast.sought.release_clause_disclose(professional_id=cast.sought, club_id=cast.suitor)
