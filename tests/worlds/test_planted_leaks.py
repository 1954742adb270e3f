"""The operations of the two-world test find each kind of leak, when one is planted."""

import sys
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace

import pytest
from sqlalchemy import func, literal_column, or_, true

from app.db import tables
from app.db.statements import Statement, as_tuple
from app.domain.events import EventType
from app.domain.language import Phrase
from app.domain.negotiation import fit, progress, sending, steps
from app.domain.parties import Role
from app.domain.refusals import Refusal
from app.exports.holdings import HOLDINGS, SQUAD
from app.jobs.alerts import listings as listing_alerts
from app.policies import deals as deals_policy
from app.policies import indexed, names, need_search, people
from app.policies import journal as journal_policy
from app.policies.holders import contract, person
from app.policies.views import PARTY, Guarded
from app.services import commands
from app.services.reads import (
    applications,
    budgets,
    deals,
    events,
    facts,
    figures,
    finance,
    headlines,
    index,
    listings,
    milestones,
    orders,
    professionals,
    regulations,
)
from app.services.reads.index.rows import Rows
from tests.worlds.choosing import FULL
from tests.worlds.comparison import withheld_from

PLANTS = {}


@dataclass(frozen=True)
class Plant:
    apply: Callable
    viewer: str
    root: str
    # How the names of the secrets that leak begin.
    secrets: str
    # Part of the place in the answer where it must show.
    shows_in: str
    # Part of the variables. It saves running the viewer's other operations.
    asked_with: str = ""

    async def pair(self, worlds):
        """Those of the viewer's usual operations and secrets that this leak is about."""
        tried, withheld = await worlds.operations_of(self.viewer), withheld_from(self.viewer)
        return (
            self.viewer,
            [
                each
                for each in tried
                if each.root == self.root and self.asked_with in each.variables
            ],
            [name for name in withheld if FULL or name.startswith(self.secrets)],
        )


def planted(viewer, root, *more):
    def declare(plant):
        PLANTS[f"{plant.__name__}-{root}"] = Plant(plant, viewer, root, *more)
        return plant

    return declare


def _forget_statements():
    index._indexes.clear()
    for name, module in list(sys.modules.items()):
        if name.startswith(
            ("app.jobs.", "app.policies.", "app.services.reads.", "app.services.commands")
        ):
            for each in vars(module).values():
                if hasattr(each, "cache_clear"):
                    each.cache_clear()


@contextmanager
def leaking(plant):
    def wrap(owner, name, wrapper):
        original = getattr(owner, name)
        patcher.setattr(owner, name, lambda *given, **named: wrapper(original, *given, **named))

    _forget_statements()
    try:
        with pytest.MonkeyPatch.context() as patcher:
            plant(wrap, patcher)
            yield
    finally:
        _forget_statements()


def _unguarded(view):
    return replace(view, fields={name: Guarded(f.sort_key) for name, f in view.fields.items()})


def _open(view):
    return replace(view, allowed=true())


def _with_every_row(view_of, *given, **named):
    return _open(view_of(*given, **named))


@planted("seller_scout", "professionals", "own_salary", "yearlySalary")
def a_field_that_forgets_the_tier(wrap, patcher):
    pay = {name: Guarded(contract.c[name]) for name in ("salary_amount", "salary_currency")}
    wrap(people, "fields", lambda fields, viewer: fields(viewer) | pay)


def _ignoring_bits(patcher):
    """The index alone forgets what is withheld. The rows that it names still pass the policy."""
    parts = Rows._parts
    patcher.setattr(Rows, "_parts", lambda rows, name: parts(replace(rows, ever_withheld=0), name))


@planted("anonymous", "professionals", "salary_for_nobody", "nodes", "maxYearlySalary")
def a_filter_on_the_bare_column(wrap, patcher):
    _ignoring_bits(patcher)


@planted("anonymous", "professionals", "contract_for_nobody", "nodes", "CONTRACT_END")
def a_sort_on_the_bare_column(wrap, patcher):
    _ignoring_bits(patcher)


@planted("anonymous", "professionals", "valuation_for_nobody", "cursor", "NAME")
def a_cursor_that_holds_a_withheld_value(wrap, patcher):
    def stretches(sorted_by, *given):
        value = Guarded(func.coalesce(person.c.value_amount, 0))
        return [replace(each, keys=[*each.keys, value]) for each in sorted_by(*given)]

    wrap(orders, "sorted_by", stretches)


@planted("anonymous", "professionalFacets", "existence_of_a_minor", "counted")
def facets_that_count_withheld_rows(wrap, patcher):
    def count(count_facets, session, view_of, *wanted):
        return count_facets(session, partial(_with_every_row, view_of), *wanted)

    wrap(professionals, "count_facets", count)


@planted("rival_owner", "marketFigures", "listing_for_nobody", "asking")
def a_percentile_of_withheld_prices(wrap, patcher):
    wrap(figures, "listings", _with_every_row)


@planted("rival_owner", "marketFigures", "a_fee_of_a_withheld_move", "fees")
def a_percentile_of_withheld_fees(wrap, patcher):
    wrap(figures, "past_transfers", _with_every_row)


@planted("anonymous", "professionals", "existence_of_a_minor", "totalCount", "NEWEST")
def a_count_of_withheld_rows(wrap, patcher):
    wrap(indexed, "_withheld", lambda withheld, view: withheld(_open(view)))


@planted("anonymous", "professionals", "medical_for_nobody", "nodes", "text")
def a_text_search_of_medical_notes(wrap, patcher):
    note = func.to_tsvector(literal_column("'simple'"), func.coalesce(person.c.medical_note, ""))
    in_note = names._keys_match("text")(note)
    wrap(names, "matching", lambda matching, *given: or_(matching(*given), in_note))


@planted("rival_owner", "dealOpen", "contract_for_nobody", "dealOpen", "LOAN")
def a_refusal_that_rests_on_a_withheld_date(wrap, patcher):
    def check(check_dates, dossier, deal, leg, terms):
        check_dates(dossier, deal, leg, terms)
        fit.check_against_contract(dossier, terms)

    wrap(sending, "check_dates", check)


@planted("rival_owner", "dealOpen", "contract_for_nobody", "changesOn", "FREE")
def a_refusal_that_names_a_withheld_date(wrap, patcher):
    def check(check_type, dossier, *rest):
        try:
            check_type(dossier, *rest)
        except Refusal as refusal:
            refusal.changes_on = dossier.free_window_opens_on
            raise

    wrap(sending, "check_type", check)


@planted("rival_owner", "listingPublish", "existence_for", "code")
def a_refusal_that_admits_a_hidden_person(wrap, patcher):
    wrap(
        commands, "_locking", lambda locking, viewer, about: locking(_finder(viewer, about), about)
    )


def _finder(viewer, about):
    return Role.ADMIN if about is commands.About.PERSON else viewer


@planted("rival_owner", "professional", "existence_for", "professional")
def a_hidden_person_found_by_id(wrap, patcher):
    wrap(professionals, "rows_among", lambda rows, view, *rest: rows(_open(view), *rest))


@planted("rival_owner", "valuation", "a_listing_for_nobody", "valuation")
def a_preview_against_a_hidden_listing(wrap, patcher):
    wrap(listings, "listings", _with_every_row)


@planted("player", "events", "club_rounds", "events")
@planted("agent", "offerUpdates", "club_rounds", "data")
def an_event_for_each_round_of_the_other_leg(wrap, patcher):
    def announce(tell_the_leg, dossier, deal, offer, *rest):
        tell_the_leg(dossier, deal, offer, *rest)
        dossier.tell(deal, EventType.LEG_STATE_CHANGED, leg=offer.leg)

    wrap(steps, "announce", announce)


@planted("seller_owner", "deals", "personal_rounds", "deals.nodes")
def a_time_of_update_that_all_sides_share(wrap, patcher):
    shared = {"updated_at": Guarded(tables.deal.c.active_at)}
    wrap(deals, "deals", lambda of, viewer: replace(of(viewer), fields=of(viewer).fields | shared))


@planted("rival_owner", "viewer", "a_direct_deal", "eventCursor")
def an_event_cursor_that_counts_for_everyone(wrap, patcher):
    wrap(events, "event_counter", _with_every_row)


@planted("rival_scout", "listings", "own_medical", "headline")
def a_headline_that_tells_of_an_injury(wrap, patcher):
    async def with_injuries(read, session, *ids):
        found = await read(session, *ids)
        injured = (
            person.select().with_only_columns(person.c.id).where(person.c.fitness == "INJURED")
        )
        rows = await session.fetch(Statement(injured, as_tuple))
        return found | {id: f"{found[id]} (injured)" for (id,) in rows if id in found}

    wrap(headlines, "_names", with_injuries)


@planted("anonymous", "mailbox", "an_offer_that_waits", "body")
def a_letter_that_quotes_the_terms(wrap, patcher):
    def letter(write, dossier, deal, club_id):
        sound, terms = write(dossier, deal, club_id), str(deal.offers[-1].terms)
        return replace(sound, mail=replace(sound.mail, paragraphs=(Phrase(terms, terms),)))

    wrap(sending, "invitation", letter)


@planted("buyer_owner", "deals", "sellers_deductions", "clubLeg")
def a_net_statement_with_the_other_sides_deductions(wrap, patcher):
    def of_any_side(view_of, viewer):
        own_deals = tables.deductions.c.deal_id == tables.place.c.deal_id
        return replace(view_of(viewer), source=tables.deductions.join(tables.place, own_deals))

    wrap(finance, "deductions", of_any_side)


@planted("buyer_owner", "deals", "a_move_some_weeks_ago", "ruleWarnings")
def a_warning_from_withheld_contract_data(wrap, patcher):
    wrap(regulations, "past_moves", _with_every_row)


@planted("player", "deals", "a_minor_who_fills", "ruleWarnings")
def a_warning_that_counts_hidden_players(wrap, patcher):
    views = SimpleNamespace(people=people.people, squads=partial(_with_every_row, people.squads))
    patcher.setattr(regulations, "people", views)


@planted("rival_owner", "budget", "salary_of_a_borrowed_player", "lines")
def a_budget_with_another_clubs_payroll(wrap, patcher):
    def every_salary(view_of, viewer):
        view = _unguarded(_open(view_of(viewer)))
        return replace(view, fields={**view.fields, "club_id": Guarded(PARTY)})

    wrap(budgets, "payroll", every_salary)


@planted("rival_owner", "needs", "the_club_behind", "nodes")
def an_anonymous_need_that_names_its_club(wrap, patcher):
    wrap(need_search, "needs", lambda view_of, viewer: _unguarded(view_of(viewer)))


@planted("rival_owner", "needs", "a_player_who", "candidates")
def candidates_for_any_reader_of_the_board(wrap, patcher):
    def open_to_all(view_of, *given, **named):
        view = _with_every_row(view_of, *given, **named)
        return replace(view, fields=view.fields | {"is_candidate": Guarded(true())})

    wrap(applications, "applications", open_to_all)


@planted("rival_owner", "marketEvents", "valuation_for_nobody", "marketEvents")
def an_alert_that_rests_on_a_withheld_value(wrap, patcher):
    wrap(listing_alerts, "listings", lambda view_of, viewer: _unguarded(view_of(viewer)))


@planted("seller_scout", "squadMatches", "own_salary", "squadMatches")
def a_score_that_rests_on_a_withheld_value(wrap, patcher):
    wrap(facts, "people_with_asking", lambda view_of, viewer: _unguarded(view_of(viewer)))


@planted("sold_player", "deals", "milestones_of_the_clubs", "milestones")
def milestones_of_the_other_leg(wrap, patcher):
    wrap(milestones, "deals", lambda view_of, viewer: _unguarded(view_of(viewer)))


@planted("buyer_sporting_negotiator", "deals", "whether_personal_terms", "missing")
def a_missing_condition_that_forgets_the_tier(wrap, patcher):
    patcher.setattr(progress, "tier_reads", lambda tier, leg: True)


@planted("buyer_sporting_negotiator", "ledger", "whether_his_bonus", "ledger")
def a_ledger_that_forgets_the_tier(wrap, patcher):
    for policy in ("deals", "payments"):
        patcher.setattr(f"app.policies.{policy}.tier_reads", lambda viewer, leg: true())


@planted("buyer_sporting_negotiator", "events", "a_later_personal_condition", "events")
def an_event_that_forgets_the_tier(wrap, patcher):
    patcher.setattr("app.policies.events.tier_reads", lambda viewer, leg: true())


@planted("rival_owner", "squadPreview", "existence_for_nobody", "report")
def a_preview_that_matches_hidden_people(wrap, patcher):
    wrap(people, "people", _with_every_row)


@planted("seller_scout", "club.json", "own_salary", "")
def an_export_that_ignores_the_tier(wrap, patcher):
    unguarded = replace(SQUAD, view=lambda viewer: _unguarded(people.squads(viewer)))
    patcher.setitem(HOLDINGS, "squad", unguarded)


@planted("buyer_owner", "deals", "advice_and", "entries")
def advice_that_follows_its_leg_and_not_its_side(wrap, patcher):
    patcher.setattr(journal_policy, "PRIVATE_KINDS", {"NET_STATEMENT"})


@planted("admin", "deals", "a_leg_before", "clubLeg")
def an_arbitrated_leg_for_every_admin(wrap, patcher):
    patcher.setattr(deals_policy, "SEAT", tables.place.c.club_arbitrator_id)


@pytest.mark.parametrize("name", PLANTS)
async def test_a_planted_leak_tells_the_worlds_apart(worlds, name):
    plant = PLANTS[name]
    pair = await plant.pair(worlds)
    with leaking(plant.apply):
        leaks = await worlds.compare(*pair)
    assert any(plant.shows_in in leak.path for leak in leaks), list(map(str, leaks))


async def test_a_planted_leak_is_traced_to_its_secret_and_leaves_nothing_behind(worlds):
    plant = PLANTS["a_filter_on_the_bare_column-professionals"]
    viewer, (operation, *_), secrets = await plant.pair(worlds)
    with leaking(plant.apply):
        suspects = ["medical_for_nobody", "salary_for_nobody"]
        assert await worlds.culprits(viewer, operation, suspects) == ["salary_for_nobody"]
    assert await worlds.compare(viewer, [operation], secrets) == []
