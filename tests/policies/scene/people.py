"""The clubs, their people, the agents and the listings."""

from tests.policies.scene.cast import ROTATED_TYPES, STRATEGIES
from tests.support.market import eur


async def add_to(stage):
    for add in (_clubs, _squads, _unattached, _non_members, _academy, _mandates, _listings):
        await add(stage)


async def _clubs(stage):
    await stage.add_club("seller", "ES")
    await stage.add_club("buyer", "GB-ENG")
    await stage.add_club("rival", "IT")
    await stage.add_club("guarded", "DE", **dict.fromkeys(ROTATED_TYPES, "NOBODY"))
    await stage.add_club("hidden", "FR", PROFILE="NOBODY")
    for club, strategy in STRATEGIES.items():
        await stage.add_club(club, "NL", **strategy)
    for club in ("seller", "buyer"):
        await stage.add_staff(f"{club}_negotiator", club, "NEGOTIATOR")
        await stage.add_staff(f"{club}_junior", club, "NEGOTIATOR", "SPORTING")
        await stage.add_staff(f"{club}_scout", club, "SCOUT")
    await stage.add_staff("buyer_trainee", "buyer", "SCOUT", "BASIC")


async def _squads(stage):
    for name in ("player", "star", "signing", "reserve"):
        await stage.add_person(name, "seller")
    await stage.add_record("minor", "seller", bornOn="2009-01-20")
    await stage.add_record("coach", "seller", profileType="COACH")
    await stage.add_record("prospect", "seller")
    await stage["seller"].contract_end_propose(professional_id=stage["coach"])
    await stage["star"].release_clause_disclose(
        professional_id=stage["star"], club_id=stage["buyer"]
    )
    for name in ("leaver", "mover"):
        await stage.add_person(name, "guarded", "2027-06-30")
    await stage.add_person("discreet", "seller", "2027-06-30")
    await stage.set_strategy("discreet", LISTING="NOBODY")
    await stage.add_record("late_leaver", "guarded", "2027-08-31")
    await stage.add_person("loanee", "guarded")
    await stage.add_person("secret", "hidden")
    for club in STRATEGIES:
        await stage.add_record(f"{club}_player", club)
    for club, name in (("seller", "player"), ("guarded", "mover")):
        granted = await stage[club].permission_grant(
            professional_id=stage[name], club_ids=[stage["hidden"].id]
        )
        stage.keep(f"permission for {name}", granted.permission)


async def _unattached(stage):
    await stage.add_person("free_agent")
    await stage.add_person("wary")
    await stage.set_strategy("wary", PROFILE="COUNTERPARTY")
    await stage.add_record("seatless", bornOn=None)
    await stage.add_person("youth", bornOn="2009-01-11")
    await stage.set_strategy("free_agent", LISTING="PUBLIC")


async def _non_members(stage):
    for name in ("outside", "duplicate"):
        stage.keep(name, await stage.shadow_club(name, "BE"))
    await stage.admin.club_merge(duplicate_id=stage["duplicate"], into_id=stage["outside"])
    await stage.add_person("imported", "outside", "2027-06-30")
    await stage.add_record("unconfirmed")
    stage.keep("western", await stage.shadow_club("western", "AR"))
    peso = {"amount": "1", "currency": "ARS"}
    await stage.add_record("Ana Ana Lobo", "western", bornOn="2001-01-11", marketValue=peso)
    # As an import leaves them.
    await stage.sql.execute(
        "UPDATE professional SET vouched = false WHERE name IN ('imported', 'unconfirmed')"
    )


async def _academy(stage):
    """People to search for. Each order of them differs from the others."""
    await stage.add_club("academy", "PT")
    pounds = {"amount": "1", "currency": "GBP"}
    for name, ends_on, pay, born_on, value, position, nationalities, foot, height in (
        ("Silvan Roth", "2031-06-30", 1, "2001-01-10", eur(7), "GK", ["CH"], "LEFT", 190),
        ("Fernando Silva", "2028-06-30", 2, "2004-05-05", pounds, "CF", ["PT", "BR"], "BOTH", 180),
        ("Rui Silvo", "2029-06-30", 3, "2001-01-11", eur(5), "CB", ["PT"], "RIGHT", 179),
    ):
        facts = {"position": position, "nationalities": nationalities, "foot": foot}
        await stage.add_record(
            name,
            "academy",
            ends_on,
            pay,
            bornOn=born_on,
            marketValue=value,
            heightCm=height,
            **facts,
        )
    for name, asking in (
        ("Rui Silvo", eur(8)),
        ("Fernando Silva", eur(6)),
        ("Silvan Roth", pounds),
    ):
        await stage.add_listing("academy", name, asking=asking)
    for name in (
        "Ze Silva",
        "Bartolomeu Silva",
        "Ana Lobo",
        "Lobos Jo",
        "Lobosco Jo",
        "Davi Dacosta",
        "Da Costas",
    ):
        await stage.add_record(name)


async def _mandates(stage):
    for name in ("agent", "former_agent", "hopeful_agent"):
        await stage.add_agent(name)

    async def propose(agent, person):
        proposed = await stage[person].mandate_propose(
            professional_id=stage[person], agent_id=stage[agent], ends_on="2028-12-31"
        )
        return stage.keep(f"{agent} for {person}", proposed.mandate)

    ended = await propose("former_agent", "player")
    await stage["former_agent"].mandate_confirm(id=ended)
    await stage["player"].mandate_end(id=ended)
    await propose("hopeful_agent", "player")
    for person in ("player", "leaver", "free_agent"):
        await stage["agent"].mandate_confirm(id=await propose("agent", person))


async def _listings(stage):
    withdrawn = await stage.add_listing("seller", "player", asking=eur(99))
    await stage["seller"].listing_withdraw(id=stage.keep("withdrawn by seller", withdrawn))
    await stage.add_listing("seller", "player", asking=eur(25))
    await stage.add_listing("seller", "minor")
    await stage.add_listing("seller", "coach")
    await stage.add_listing("seller", "prospect", policy={"dealType": "LOAN", "restricted": True})
    await stage.add_listing("guarded", "leaver", asking=eur(3))
    await stage.add_listing("leaver", "leaver", asking=eur(1))
    await stage.add_listing("imported", "imported")
    england_only = {"restricted": True, "criteria": {"clubCountries": ["GB-ENG"]}}
    await stage.add_listing("free_agent", "free_agent", policy=england_only)
    withdrawn = await stage.add_listing("wary", "wary")
    await stage["wary"].listing_withdraw(id=stage.keep("withdrawn by wary", withdrawn))
    await stage.add_listing("discreet", "discreet")
    for club in STRATEGIES:
        await stage.add_listing(club, f"{club}_player", asking=eur(4))
