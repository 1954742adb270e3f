"""Needs in each state, their candidates, shortlists, and the alerts that they give."""

from app.jobs.alerts import send_alerts, tell_of_free_windows
from tests.api.needs.steps import put_forward, save, seek
from tests.support.market import eur, fee


async def add_to(stage):
    for add in (_needs, _candidates, _shortlists, _lost_subjects):
        await add(stage)


async def _needs(stage):
    async def publish(name, club, **criteria):
        return stage.keep(name, await seek(stage[club], name, **criteria))

    buyer = stage["buyer"]
    stage.keep("saved", (await buyer.need_create(name="saved", criteria={}, alerts=False)).need)
    stage.keep("watching", await save(buyer, "watching", foot="LEFT"))
    await publish("striker", "buyer", positions=["CF"])
    await publish("cheap", "buyer", maxYearlySalary=eur(5), preferred=["SALARY"])
    await publish("nameless", "seller", anonymous=True, positions=["GK", "CB"], minAge=20)
    exact = {"profileType": "PLAYER", "foot": "LEFT", "nationalities": ["CH"], "positions": ["GK"]}
    ranges = {"minAge": 24, "maxAge": 28, "minHeightCm": 185, "maxHeightCm": 195}
    await publish("keeper", "seller", dealTypes=["LOAN"], **exact, **ranges)
    await buyer.need_withdraw(id=await publish("given up", "buyer"))
    await publish("filled", "buyer")


async def _candidates(stage):
    for name, applicant, person, need in (
        ("star offered", "seller", "star", "striker"),
        ("star offered cheaply", "seller", "star", "cheap"),
        ("nomination", "free_agent", "free_agent", "striker"),
    ):
        stage.keep(name, await put_forward(stage[applicant], stage[need], stage[person]))
    await stage["buyer"].application_take_up(id=stage["star offered"], terms=fee(), draft=True)


async def _shortlists(stage):
    for person in ("player", "secret"):
        await stage["buyer"].shortlist_add(professional_id=stage[person], note="Watch him.")
    await stage["rival"].shortlist_add(professional_id=stage["imported"])


async def _lost_subjects(stage):
    """Alerts are sent of a need and of a person, and both then go out of sight."""
    lapsed = stage.keep("lapsed", await seek(stage["club3"], "lapsed", positions=["CB"]))
    await send_alerts(stage.platform)
    await stage.sql.execute(
        "UPDATE need SET club_id = $2 WHERE id = $1", lapsed.id, stage["outside"].id
    )
    await stage.set_strategy("hidden", PROFILE="CLUBS")
    await stage.add_record("vanished", "hidden", "2027-06-30")
    await stage["rival"].shortlist_add(professional_id=stage["vanished"])
    # As if their windows had opened after they were shortlisted.
    await stage.sql.execute("UPDATE shortlist_entry SET window_told = NULL")
    await tell_of_free_windows(stage.platform)
    await stage.set_strategy("hidden", PROFILE="NOBODY")
