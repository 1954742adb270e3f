"""What a club that is not a member is written. A letter never holds terms or a way in."""

from uuid import UUID

from app.domain.deals import Deal
from app.domain.dossier import Dossier
from app.domain.events import Letter

_HOW_TO_JOIN = "join Mercato: sign up and claim your club, and an admin will verify you."


def invitation(dossier: Dossier, deal: Deal, club_id: UUID) -> Letter:
    """The sender typed the address, so the letter does not say whom the offer is about."""
    club = dossier.clubs[club_id].name
    body = f"An offer is waiting for {club} on Mercato.\n\nTo read it and answer, {_HOW_TO_JOIN}\n"
    return Letter(club_id, deal.invitation_email, f"An offer is waiting for {club}", body)


def free_move_notice(dossier: Dossier, deal: Deal, club_id: UUID) -> Letter:
    suitor, person = dossier.clubs[deal.acquiring_club_id].name, dossier.person.name
    body = (
        f"{suitor} has opened talks with {person} about a move after his contract ends.\n\n"
        f"To propose a renewal or an immediate move, {_HOW_TO_JOIN}\n"
    )
    return Letter(club_id, None, f"Notice of talks with {person}", body)
