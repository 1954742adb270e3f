"""One seeded episode: random parties, commands and clock jumps, checked after every step."""

import random
from datetime import timedelta
from decimal import Decimal
from functools import partial

from app.domain.criteria import Criteria
from app.domain.deals import LIVE
from app.domain.listings import ListingPolicy
from app.domain.money import Money
from app.domain.negotiation.actions import DealAction
from app.domain.negotiation.progress import missing
from app.domain.parties import ActorType
from app.domain.tenures import Contract
from app.domain.words import DealType, Leg, Side
from tests.simulation import moves
from tests.simulation.aftermath import follow_through
from tests.simulation.bargaining import bargain
from tests.simulation.cast import PARTS, Command
from tests.simulation.invariants import Witness
from tests.simulation.recruiting import recruit

STEPS = 250
_JUMP_HOURS = (1, 1, 20, 20, 70, 70, 200, 600, 800, 2500)
_POLICIES = (
    ListingPolicy(),
    ListingPolicy(DealType.PERMANENT, True),
    ListingPolicy(None, True, Criteria(min_value=Money(Decimal(4_000_000), "EUR"))),
    ListingPolicy(None, False, Criteria(club_countries=("US",))),
)
_NO_WAY_FORWARD = {DealAction.REFER_CLUB_LEG, DealAction.REFER_PERSONAL_LEG, DealAction.DISCLOSE}
_NO_WAY_FORWARD |= {DealAction.ADD_CLUB_MILESTONE, DealAction.ADD_PERSONAL_MILESTONE}


def _interest(deal):
    """Without a taste for deals that are under way, few would reach their end."""
    if deal.stage == "CLOSED":
        return 0.3
    return 10 + 15 * sum(bool(deal.accepted(leg)) for leg in Leg)


async def simulate(world, seeds, reached):
    for seed in seeds:
        episode = Episode(world, seed, reached)
        try:
            await episode.play()
        except Exception as error:
            error.add_note(f"Episode {seed} failed at step {episode.step}. Its last commands:")
            error.add_note("\n".join(map(str, episode.history[-8:])))
            raise


class Episode:
    def __init__(self, world, seed, reached):
        self.world, self.rng, self.reached = world, random.Random(seed), reached
        self.witness, self.history, self.step, self.deals = Witness(reached), [], 0, {}
        # Each need's club, by the need's id.
        self.needs = {}

    async def play(self):
        rng = self.rng
        self.cast = await self.world.start(rng.sample(PARTS, 2))
        kinds = {self.act: 74, self.open: 8, self.arrange: 10, self.govern: 3, self.jump: 4}
        kinds[partial(recruit, self)] = 4
        kinds[partial(follow_through, self)] = 8
        kinds[partial(bargain, self)] = 16
        kinds[self.sweep if self.world.can_try_out else self.act_blindly] = 1
        for self.step in range(STEPS):
            (kind,) = rng.choices(list(kinds), list(kinds.values()))
            person = rng.choice(self.cast.people)
            await kind(await self.observe(person))
            await self.check_nobody_is_stuck(await self.observe(person))

    async def observe(self, person):
        dossier = await self.world.look(person)
        self.witness.check(dossier)
        self.deals |= {deal.id: deal for deal in dossier.deals}
        self.witness.check_events(await self.world.new_events(), self.deals, self.cast.agents)
        return dossier

    async def run(self, command):
        before = await self.world.fingerprint(command.person)
        reply = await self.world.run(command)
        self.history.append((command.name, command.actor.role, command.arguments, reply))
        for code in filter(None, (reply.error, *reply.warnings)):
            self.reached.add("error codes", code)
        if reply.error:
            assert await self.world.fingerprint(command.person) == before, (
                "a refusal changed things"
            )
        return reply.error is None

    def seats(self, *parties):
        return [actor for party in parties for actor in self.cast.seats.get(party, ())]

    def someone_of(self, *parties):
        """Usually one of theirs who has some say, and now and then anyone at all."""
        seats = [actor for actor in self.seats(*parties) if actor.role != "SCOUT"]
        if not seats or self.rng.random() < 0.06:
            seats = [self.cast.admin, *self.seats(*self.cast.seats)]
        return self.rng.choice(seats)

    def his_side(self, dossier):
        return [dossier.person.id, *([dossier.mandate.agent_id] if dossier.mandate else [])]

    def choose_table(self, dossier):
        """A deal, someone round it, and the offers that he might act on."""
        rng = self.rng
        (deal,) = rng.choices(dossier.deals, [_interest(deal) for deal in dossier.deals])
        parties = [deal.owning_club_id, deal.acquiring_club_id, *self.his_side(dossier)]
        awaited = missing(deal, Side.ACQUIRING_CLUB)
        if awaited and rng.random() < 0.7:
            club = deal.club_on(rng.choice(awaited[0].sides))
            parties = [club] if club else self.his_side(dossier)
        overseen = deal.stage in ("AGREED", "REGISTERED") and rng.random() < 0.05
        actor = self.cast.admin if overseen else self.someone_of(*parties)
        return actor, deal, [o for o in deal.offers if o.is_current or rng.random() < 0.05]

    async def options(self, actor, dossier, deal, offers):
        for offer in (None, *offers):
            listed = await self.world.actions(actor, dossier.person.id, deal.id, offer and offer.id)
            for action, (_, fixed, keenness) in (
                moves.OFFER_MOVES if offer else moves.DEAL_MOVES
            ).items():
                reopens = fixed.get("leg") and deal.accepted(fixed["leg"])
                yield offer, action, action in listed, keenness / (10 if reopens else 1)

    async def act(self, dossier, blindly=False):
        if not any(deal.stage in LIVE for deal in dossier.deals) and self.rng.random() < 0.6:
            return await self.open(dossier)
        if not dossier.deals:
            return await self.arrange(dossier)
        actor, deal, offers = self.choose_table(dossier)
        options = [each async for each in self.options(actor, dossier, deal, offers)]
        weights = [
            keenness * (1 if listed or blindly else 0.012) for *_, listed, keenness in options
        ]
        ((offer, action, listed, _),) = self.rng.choices(options, weights)
        table = (actor, dossier, deal, offer, action)
        command = moves.random_way(self.rng, *table)
        if "terms" in command.arguments and self.rng.random() < 0.12:
            command.arguments["draft"] = True
            return await self.run(command)
        worked = await self.run(command)
        for other_way in moves.every_way(*table) if listed else ():
            worked = worked or await self.run(other_way)
        assert worked == listed, f"{action} was {'listed' if listed else 'unlisted'}"
        if worked:
            self.reached.add("offer actions" if offer else "deal actions", action)
        return None

    async def act_blindly(self, dossier):
        await self.act(dossier, blindly=True)

    async def sweep(self, dossier):
        """Tries every action that one participant has, or has not, each on a copy."""
        if not dossier.deals:
            return
        actor, deal, offers = self.choose_table(dossier)
        try_out = self.world.rehearsal(actor, dossier.person.id)
        async for offer, action, listed, _ in self.options(actor, dossier, deal, offers):
            ways = moves.every_way(actor, dossier, deal, offer, action)
            errors = [try_out(way).error for way in ways]
            assert (None in errors) == listed, f"{action} listed: {listed}, but gave {errors}"

    async def check_nobody_is_stuck(self, dossier):
        live = [deal for deal in dossier.deals if deal.stage in LIVE]
        for deal in live if self.world.can_try_out else live[-1:]:
            parties = (deal.acquiring_club_id, dossier.person.id, deal.owning_club_id)
            for actor in self.seats(*parties):
                listed = await self.world.actions(actor, dossier.person.id, deal.id, None)
                if set(listed) - _NO_WAY_FORWARD:
                    break
            else:
                raise AssertionError(f"Nobody can move {deal}")

    async def open(self, dossier):
        rng, clubs = self.rng, self.cast.clubs
        opener = rng.choice((*clubs, *clubs, *self.his_side(dossier)))
        actor = self.someone_of(opener)
        deal_type = rng.choice(dossier.deal_types if rng.random() < 0.9 else list(DealType))
        own = actor.party_id == dossier.owner_id
        if deal_type is DealType.RENEWAL and not own and rng.random() < 0.9:
            deal_type = DealType.LOAN
        bids = actor.club_id and not own
        leg = Leg.CLUB if actor.club_id and deal_type.needs_owner else Leg.PERSONAL
        listings = [each.id for each in dossier.listings if not each.withdrawn_at]
        arguments = moves.random_proposal(rng, dossier, leg, None, deal_type) | {
            "listing_id": rng.choice([None, *listings, *listings]) if bids else None,
            "acquiring_club_id": None if bids or deal_type == "RENEWAL" else rng.choice(clubs),
            "draft": rng.random() < 0.12,
        }
        await self.run(Command("dealOpen", actor, dossier.person.id, arguments))

    async def arrange(self, dossier):
        """Anything round the deals: listings, permissions, mandates, clauses and contracts."""
        rng, cast, himself = self.rng, self.cast, dossier.person.id
        owner, either = [dossier.owner_id], [dossier.owner_id, dossier.owner_id, himself]
        club, agent = rng.choice(cast.clubs), rng.choice(cast.agents)
        ends_on = dossier.today + timedelta(days=rng.choice((20, 600)))
        powers = {"may_answer": rng.random() < 0.6, "may_consent": rng.random() < 0.5}
        holder = rng.choice([club, dossier.owner_id or club])
        choices = [
            (6, "listingPublish", either, {"policy": rng.choice(_POLICIES)}),
            (1, "permissionGrant", owner, {"club_ids": frozenset({club}), "ends_on": ends_on}),
            (0.5, "permissionGrant", owner, {"club_ids": None, "ends_on": None}),
            (2, "mandatePropose", [himself], {"agent_id": agent, "ends_on": ends_on, **powers}),
            (1.5, "releaseClauseDisclose", [himself], {"club_id": club}),
            (2, "releaseClauseMeet", [club], {}),
            (0.7, "contractEndPropose", owner, {}),
            (0.7, "contractEndConfirm", [himself], {}),
            (1, "contractEndDecline", either, {}),
            (1, "contractRecord", [holder], {"contract": Contract(holder, ends_on)}),
        ]
        for request in sorted(dossier.contract_requests, key=lambda each: each.asked_at):
            choices.append((3, "contractRequestConfirm", [himself], {"id": request.id}))
            choices.append((3, "contractRequestDecline", either, {"id": request.id}))
        for listing in dossier.listings:
            if not listing.withdrawn_at:
                choices.append((4, "listingWithdraw", either, {"id": listing.id}))
        for permission in dossier.permissions:
            if not permission.revoked_at:
                choices.append((2, "permissionRevoke", owner, {"id": permission.id}))
        for mandate in dossier.mandates:
            if mandate.until_at > dossier.now:
                weight, name = (1, "mandateEnd") if mandate.confirmed_at else (15, "mandateConfirm")
                choices.append((weight, name, [mandate.agent_id], {"id": mandate.id}))
        ((_, name, parties, arguments),) = rng.choices(choices, [each[0] for each in choices])
        await self.run(Command(name, self.someone_of(*parties), himself, arguments))

    async def govern(self, dossier):
        rng, world = self.rng, self.world
        club = rng.choice(self.cast.clubs)
        if club not in self.cast.seats:
            return await world.join(club)
        return await rng.choice(
            (
                lambda: world.set_approval(club, rng.random() < 0.7),
                lambda: world.hide_contracts(club, rng.random() < 0.6),
                lambda: world.set_direct_approach(rng.choice(list(ActorType)), rng.random() < 0.6),
            )
        )()

    async def jump(self, dossier):
        span = timedelta(hours=self.rng.choice(_JUMP_HOURS), seconds=61)
        await self.world.jump(span, run_job=self.rng.random() < 0.5)
