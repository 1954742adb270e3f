"""What a club that is not a member is written. A letter never holds terms or a way in."""

from uuid import UUID

from app.domain.deals import Deal
from app.domain.dossier import Dossier
from app.domain.events import Letter
from app.domain.language import Phrase, say
from app.domain.mails import HOME, Mail, language_of_country

_HOW_TO_JOIN = Phrase(
    "join Mercato: sign up and claim your club, and an admin will verify you.",
    "انضموا إلى ميركاتو: سجّلوا واطلبوا تمثيل ناديكم، وستتحقق الإدارة من طلبكم.",
)


def invitation(dossier: Dossier, deal: Deal, club_id: UUID) -> Letter:
    """The sender typed the address, so the letter does not say whom the offer is about."""
    club = dossier.clubs[club_id]
    subject = say("An offer is waiting for {club}", "عرض بانتظار {club}", club=club.name)
    why = Phrase(" on Mercato. To read it and answer, ", " في ميركاتو. لقراءته والرد عليه، ")
    mail = Mail(subject, (subject + why + _HOW_TO_JOIN,), HOME)
    return Letter(club_id, deal.invitation_email, mail, language_of_country(club.country))


def free_move_notice(dossier: Dossier, deal: Deal, club_id: UUID) -> Letter:
    suitor, person = dossier.clubs[deal.acquiring_club_id].name, dossier.person.name
    text = say(
        "{suitor} has opened talks with {person} about a move after his contract ends. "
        "To propose a renewal or an immediate move, ",
        "بدأ نادي {suitor} مفاوضات مع {person} بشأن انتقاله بعد نهاية عقده. "
        "لاقتراح تجديد أو انتقال فوري، ",
        suitor=suitor,
        person=person,
    )
    subject = say("Notice of talks with {person}", "إشعار بمفاوضات مع {person}", person=person)
    mail = Mail(subject, (text + _HOW_TO_JOIN,), HOME)
    return Letter(club_id, None, mail, language_of_country(dossier.clubs[club_id].country))
