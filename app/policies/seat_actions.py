"""What a seat can do that concerns no one deal, listing or person."""

from enum import auto
from functools import partial

from app.domain.needs import check_keeps_needs
from app.domain.parties import Actor
from app.domain.refusals import passes
from app.domain.words import Word
from app.policies import authority


class SeatAction(Word):
    """Something that the viewer's seat can do. ADMINISTER stands for an admin's mutations."""

    CREATE_NEED = auto()
    IMPORT_SQUAD = auto()
    SET_VISIBILITY = auto()
    SET_APPROVAL = auto()
    INVITE = auto()
    ADMINISTER = auto()


_CHECKS = {
    SeatAction.CREATE_NEED: check_keeps_needs,
    SeatAction.IMPORT_SQUAD: authority.check_keeps_squad,
    SeatAction.SET_VISIBILITY: authority.check_may_set_strategy,
    SeatAction.SET_APPROVAL: authority.check_club_owner,
    SeatAction.INVITE: authority.check_invites,
    SeatAction.ADMINISTER: authority.check_admin,
}


def seat_actions(actor: Actor) -> list[SeatAction]:
    if not passes(partial(authority.check_may_change, actor)):
        return []
    return [action for action, check in _CHECKS.items() if passes(partial(check, actor))]
