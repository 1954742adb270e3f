"""Two worlds that differ only in what is withheld from a viewer give him the same answers.

The default run samples the calls. `WORLDS=full` makes far more, and tries each secret alone.
"""

import pytest

from app.schema.root import schema
from tests.worlds.choosing import FULL
from tests.worlds.comparison import differences, withheld_from
from tests.worlds.operations import operation
from tests.worlds.viewers import VIEWERS
from tests.worlds.withheld import SECRETS

ROLES = list(dict.fromkeys(viewer.role for viewer in VIEWERS.values()))


def witnessing(secret):
    # An offer lies a level below its deal, a candidate below his need, and a move below its man.
    depth = 2 if secret.root in ("deals", "ownNeeds") or "past_move" in secret.name else 1
    return [operation(schema._schema, secret.root, {}, depth)]


@pytest.mark.parametrize("role", ROLES, ids=lambda role: (role or "anonymous").lower())
async def test_what_is_withheld_from_a_viewer_changes_no_answer_of_his(worlds, role):
    viewers = [name for name, viewer in VIEWERS.items() if viewer.role == role]
    proofs = {name: SECRETS[withheld_from(name)[-1]] for name in viewers}

    async def witness(viewer):
        return await worlds.answers(proofs[viewer].witness, witnessing(proofs[viewer]))

    async with worlds.world():
        usual = {name: (await worlds.explore(name), await witness(name)) for name in viewers}
    report = []
    for viewer, (answers, witnessed) in usual.items():
        async with worlds.world(withheld_from(viewer)):
            assert await witness(viewer) != witnessed, f"The worlds of {viewer} do not differ."
            leaks = differences(answers, await worlds.answers(viewer, answers))
        if leaks:
            culprits = await worlds.culprits(viewer, leaks[0].operation, withheld_from(viewer))
            by_root = {leak.operation.root: leak for leak in reversed(leaks)}
            report.append(f"{viewer} tells them apart in {len(leaks)} ways, first by {culprits}:")
            report += [f"  {leak}" for leak in reversed(by_root.values())]
    assert not report, "\n".join(report)


@pytest.mark.parametrize("name", SECRETS)
async def test_each_secret_shows_to_someone_who_is_entitled_to_it(worlds, name):
    secret = SECRETS[name]
    assert secret.known_to < set(VIEWERS)
    assert await worlds.compare(secret.witness, witnessing(secret), [name])


@pytest.mark.skipif(not FULL, reason="Set WORLDS=full to try each secret alone.")
async def test_no_secret_is_hidden_only_because_another_offsets_it(worlds):
    async with worlds.world():
        usual = {name: await worlds.answers(name, worlds.readings_of(name)) for name in VIEWERS}
    report = []
    for name, secret in SECRETS.items():
        async with worlds.world([name]):
            for viewer in sorted(VIEWERS.keys() - secret.known_to):
                leaks = differences(usual[viewer], await worlds.answers(viewer, usual[viewer]))
                report += [f"{name} shows to {viewer}: {leak}" for leak in leaks[:1]]
    assert not report, "\n".join(report)
