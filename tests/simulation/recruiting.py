"""Needs and their candidates, as one more way into a deal."""

from app.domain.criteria import Criteria, Criterion
from app.domain.people import ProfileType
from tests.simulation import moves
from tests.simulation.cast import MEMBERS, Command

_CRITERIA = (
    Criteria(),
    Criteria(profile_type=ProfileType.PLAYER),
    Criteria(profile_type=ProfileType.COACH, preferred=(Criterion.PROFILE_TYPE,)),
)


async def recruit(episode, dossier):
    rng, world, himself = episode.rng, episode.world, dossier.person.id
    if not episode.needs or rng.random() < 0.1:
        club = rng.choice(episode.cast.clubs[:MEMBERS])
        episode.needs[await world.seek(club, rng.choice(_CRITERIA))] = club
    applications = await world.applications_of(himself)
    if not applications or rng.random() < 0.4:
        actor = episode.someone_of(dossier.owner_id, *episode.his_side(dossier))
        need_id = rng.choice(list(episode.needs))
        return await episode.run(Command("needApply", actor, himself, {"need_id": need_id}))
    application = rng.choice(applications)
    publisher, arguments = episode.needs[application.need_id], {"id": application.id}
    action, name, party = rng.choice(
        [("TAKE_UP", "applicationTakeUp", publisher)] * 3
        + [("DECLINE", "applicationDecline", publisher)]
        + [("WITHDRAW", "applicationWithdraw", application.club_id or himself)]
    )
    actor = episode.someone_of(party)
    listed = action in await world.application_actions(actor, himself, application.id)
    ways = [arguments]
    if action == "TAKE_UP":
        kinds = rng.sample(dossier.deal_types, len(dossier.deal_types))
        ways = [arguments | {"terms": moves.fitting_terms(dossier, kind)} for kind in kinds]
    worked = False
    for way in ways:
        worked = worked or await episode.run(Command(name, actor, himself, way))
    assert worked == listed, f"{action} was {'listed' if listed else 'unlisted'}"
    return None
