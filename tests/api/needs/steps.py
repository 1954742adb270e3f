"""Steps and readings that the stories about needs share."""

from app.jobs.alerts import send_alerts, tell_of_free_windows

DEADLINE = "2027-01-31T23:00Z"
RESULTS = "{ criterion verdict required }"
MATCH = (
    f"score percentile factors {RESULTS} professional {{ name }} need {{ name }} listing {{ id }}"
)


async def save(club, name="A striker", **criteria):
    return (await club.need_create(name=name, criteria=criteria)).need


async def seek(club, name="A striker", anonymous=False, **criteria):
    need = await save(club, name, **criteria)
    await club.need_publish(id=need, deadline=DEADLINE, anonymous=anonymous)
    return need


async def put_forward(applicant, need, person, **more):
    return (await applicant.need_apply(need_id=need, professional_id=person, **more)).application


async def actions_on(viewer, need):
    return (await viewer.read("need", need, "actions")).actions


async def state_of(viewer, need):
    return (await viewer.read("need", need, "state")).state


async def board(viewer, **arguments):
    query = """query($text: String, $criteria: CriteriaInput) {
        needs(text: $text, criteria: $criteria) { totalCount nodes { name } } }"""
    found = (await viewer.query(query, **arguments)).needs
    assert found.total_count == len(found.nodes)
    return [need.name for need in found.nodes]


async def own_in(club, state):
    query = "query($state: NeedState) { ownNeeds(state: $state) { totalCount nodes { name } } }"
    found = (await club.query(query, state=state)).own_needs
    assert found.total_count == len(found.nodes)
    return [need.name for need in found.nodes]


async def candidates(club, need, selection="professional { name }"):
    found = await club.read("need", need, f"candidates {{ totalCount nodes {{ {selection} }} }}")
    assert found.candidates.total_count == len(found.candidates.nodes)
    return found.candidates.nodes


async def found_by(viewer, need):
    query = "query($id: ID!) { needSearch(needId: $id, sort: NAME) { nodes { name } } }"
    return [each.name for each in (await viewer.query(query, id=need.id)).need_search.nodes]


async def matches_for(viewer, need):
    query = f"query($id: ID!) {{ needMatches(needId: $id) {{ nodes {{ {MATCH} }} }} }}"
    return (await viewer.query(query, id=need.id)).need_matches.nodes


async def squad_matches(viewer, person=None):
    query = f"query($id: ID) {{ squadMatches(professionalId: $id) {{ nodes {{ {MATCH} }} }} }}"
    return (await viewer.query(query, id=person and person.id)).squad_matches.nodes


def verdicts(results):
    return {result.criterion: result.verdict for result in results}


async def alerts(market, viewer):
    await send_alerts(market.platform)
    await tell_of_free_windows(market.platform)
    query = "{ marketEvents(first: 200) { nodes { type professional { name } need { name } } } }"
    return [
        (event.type, event.professional.name, event.need and event.need.name)
        for event in (await viewer.query(query)).market_events.nodes
    ]
