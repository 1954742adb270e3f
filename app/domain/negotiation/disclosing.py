"""Showing one deal's acquiring club more of a person than the strategy does."""

from app.domain.events import EventType
from app.domain.negotiation.participants import Participant
from app.domain.refusals import forbidden, invalid
from app.domain.strategy import LEAST_TIER, DataType
from app.domain.words import Side


def check_disclose(me: Participant) -> Side:
    dossier, deal = me.dossier, me.deal
    keeper = Side.OWNING_CLUB if deal.owning_club_id else Side.PROFESSIONAL
    if me.side is not keeper or deal.owning_club_id != dossier.owner_id:
        raise forbidden("Only his own club, or he himself while unattached, discloses his data.")
    me.check_may_answer()
    me.check_may_bind()
    until = deal.counterparty_until
    if until is None or until <= dossier.now:
        raise invalid("Data is disclosed only in a live deal that is not in the tray.", "dealId")
    return keeper


def disclose(me: Participant, data_type: DataType, disclosed: bool) -> None:
    keeper = check_disclose(me)
    if me.actor.tier.rank < LEAST_TIER[data_type].rank:
        raise forbidden(f"Your seat does not read {data_type.spoken} data.")
    deal = me.deal
    if disclosed != (data_type in deal.disclosed):
        deal.disclosed ^= {data_type}
        sides = (keeper, Side.ACQUIRING_CLUB)
        me.dossier.tell(deal, EventType.DISCLOSURE_CHANGED, sides, by=keeper)
