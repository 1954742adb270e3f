"""What a seat can do that concerns no one deal, listing or person."""

from collections.abc import Callable
from enum import auto
from functools import partial

from app.domain.claims import ClaimAction, ClaimState, check_pending
from app.domain.needs import check_keeps_needs
from app.domain.negotiation.representation import check_has_mandates
from app.domain.parties import Actor, Role
from app.domain.refusals import passes
from app.domain.words import Word
from app.policies import authority


class SeatAction(Word):
    """Something that the viewer's seat can do. ADMINISTER stands for an admin's mutations, and
    MANAGE_ACCOUNT for those of the seat's own emails, notifications and credentials.
    """

    MANAGE_ACCOUNT = auto()
    PROPOSE_MANDATE = auto()
    CREATE_NEED = auto()
    IMPORT_SQUAD = auto()
    SET_VISIBILITY = auto()
    SET_APPROVAL = auto()
    INVITE = auto()
    ADMINISTER = auto()


_CHECKS: dict[SeatAction, Callable[[Actor], None]] = {
    SeatAction.MANAGE_ACCOUNT: authority.check_may_change,
    SeatAction.PROPOSE_MANDATE: check_has_mandates,
    SeatAction.CREATE_NEED: check_keeps_needs,
    SeatAction.IMPORT_SQUAD: authority.check_keeps_squad,
    SeatAction.SET_VISIBILITY: authority.check_may_set_strategy,
    SeatAction.SET_APPROVAL: authority.check_club_owner,
    SeatAction.INVITE: authority.check_invites,
    SeatAction.ADMINISTER: authority.check_admin,
}


def _may(actor: Actor, check: Callable[..., None], *more: object) -> bool:
    may_change = passes(partial(authority.check_may_change, actor))
    return may_change and passes(partial(check, actor, *more))


def seat_actions(actor: Actor) -> list[SeatAction]:
    return [action for action, check in _CHECKS.items() if _may(actor, check)]


def invitable_roles(actor: Actor) -> list[Role]:
    return [role for role in Role if _may(actor, authority.check_may_invite_as, role)]


def claim_actions(actor: Actor, state: ClaimState, is_taken: bool) -> list[ClaimAction]:
    decides = _may(actor, authority.check_admin) and passes(partial(check_pending, state))
    if not decides:
        return []
    return [ClaimAction.REJECT] if is_taken else list(ClaimAction)
