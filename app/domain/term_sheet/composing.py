"""From what one reader sees of an agreed deal to his term sheet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from uuid import UUID

from app.domain.deals import Clause, DealStage, GateState
from app.domain.language import Language, Phrase, listed, say
from app.domain.offers import Offer
from app.domain.term_sheet.legs import LEG_TITLES, leg_part
from app.domain.term_sheet.quoting import instant, verbatim
from app.domain.term_sheet.sheet import Section, TermSheet, Writer
from app.domain.term_sheet.sheet import TermSheetTopic as Topic
from app.domain.words import DEAL_TYPE_NAMES, SIDE_NAMES, DealType, Leg, Side

# The stages at which a deal has a term sheet.
STATUSES = {
    DealStage.AGREED: Phrase("Agreed", "متفق عليها"),
    DealStage.REGISTERED: Phrase("Registered", "مسجَّلة"),
}
_CLAUSES = {
    Clause.OPTION: Phrase("An option to buy", "خيار شراء"),
    Clause.OBLIGATION: Phrase("An obligation to buy", "إلزام بالشراء"),
    Clause.RELEASE: Phrase("A release clause", "شرط جزائي"),
}
_GATES = {
    GateState.NOT_REQUIRED: Phrase("Not required", "غير مطلوبة"),
    GateState.PENDING: Phrase("Pending", "قيد الانتظار"),
    GateState.GRANTED: Phrase("Given", "مُنحت"),
    GateState.REFUSED: Phrase("Refused", "رُفضت"),
}
_NOTICE = Phrase(
    "This sheet is a record of the terms agreed on Mercato. It is not a contract. "
    "It holds only what its reader may see.",
    "هذه الورقة سجل للشروط المتفق عليها عبر المنصة، وليست عقداً. "
    "ولا تتضمن إلا ما يحق لقارئها الاطلاع عليه.",
)


@dataclass(frozen=True, slots=True)
class Party:
    name: str
    # A club's country, or an agent's licence.
    detail: str | None = None


@dataclass(frozen=True, slots=True)
class Consent:
    state: GateState
    at: datetime | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Agreement:
    """An agreed deal as one reader sees it. What is withheld from him is None, or left out."""

    deal_id: UUID
    stage: DealStage
    person: str
    owning_club: Party | None
    acquiring_club: Party
    agent: Party | None
    deal_type: DealType | None
    starts_on: date | None
    loan_ends_on: date | None
    clause: Clause | None
    offers: Mapping[Leg, Offer]
    exchanged: Mapping[UUID, str]
    owner_consent: Consent
    person_consent: Consent
    club_signed_at: datetime | None
    person_signed_at: datetime | None
    filed_at: datetime | None
    cancellation_asked_by: Sequence[Side]


def compose(deal: Agreement, language: Language, now: datetime) -> TermSheet:
    write = Writer(language)
    opening = [_parties(write, deal), _move(write, deal)]
    closing = [_consents(write, deal), _record(write, deal, now)]
    legs = [
        leg_part(write, deal.offers[leg], deal.starts_on, deal.exchanged)
        for leg in Leg
        if leg in deal.offers
    ]
    return TermSheet(
        deal_id=deal.deal_id,
        language=language,
        made_at=now,
        person=deal.person,
        title=write(Phrase("Term sheet: ", "ورقة الشروط: ") + verbatim(deal.person)),
        subtitle=write(_subtitle(deal)),
        status=write(STATUSES[deal.stage]),
        parts=[
            write.part(None, Phrase("The deal", "الصفقة"), opening),
            *legs,
            write.part(None, Phrase("Where it stands", "حالة الصفقة"), closing),
        ],
        notice=write(_NOTICE),
        club_offer=deal.offers.get(Leg.CLUB),
        personal_offer=deal.offers.get(Leg.PERSONAL),
    )


def _subtitle(deal: Agreement) -> Phrase:
    move = DEAL_TYPE_NAMES[deal.deal_type] if deal.deal_type else Phrase("Deal", "صفقة")
    club = verbatim(deal.acquiring_club.name)
    if deal.owning_club is None or deal.owning_club == deal.acquiring_club:
        return move + say(" with {club}", " مع {club}", club=club)
    owner = verbatim(deal.owning_club.name)
    return move + say(" from {owner} to {club}", " من {owner} إلى {club}", owner=owner, club=club)


def _filled(write: Writer, topic: Topic, title: Phrase, *rows: tuple[Phrase, Phrase]) -> Section:
    return write.section(topic, title, [write.row(*row) for row in rows if row[1] != Phrase()])


def _named(party: Party | None) -> Phrase:
    if party is None:
        return Phrase()
    detail = party.detail and verbatim(party.detail)
    return verbatim(party.name) + say(" ({detail})", " ({detail})", detail=detail)


def _parties(write: Writer, deal: Agreement) -> Section:
    return _filled(
        write,
        Topic.PARTIES,
        Phrase("Parties", "الأطراف"),
        (Phrase("Professional", "المحترف"), verbatim(deal.person)),
        (Phrase("Owning club", "النادي المالك"), _named(deal.owning_club)),
        (Phrase("Acquiring club", "النادي المتعاقد"), _named(deal.acquiring_club)),
        (Phrase("Agent", "الوكيل"), _named(deal.agent)),
    )


def _move(write: Writer, deal: Agreement) -> Section:
    # A permanent move's last day is a personal term.
    personal = deal.offers.get(Leg.PERSONAL)
    ends_on = personal.terms.ends_on if personal else deal.loan_ends_on
    return _filled(
        write,
        Topic.MOVE,
        Phrase("Move", "الانتقال"),
        (Phrase("Type", "النوع"), DEAL_TYPE_NAMES[deal.deal_type] if deal.deal_type else Phrase()),
        (Phrase("First day", "تاريخ البدء"), verbatim(deal.starts_on or "")),
        (Phrase("Last day", "تاريخ الانتهاء"), verbatim(ends_on or "")),
        (Phrase("Fee set by", "أساس الرسوم"), _CLAUSES[deal.clause] if deal.clause else Phrase()),
    )


def _on(what: Phrase, at: datetime | None) -> Phrase:
    return say("{what} on {at}", "{what} في {at}", what=what, at=at and instant(at))


def _consents(write: Writer, deal: Agreement) -> Section:
    def consent(given: Consent) -> Phrase:
        return _on(_GATES[given.state], given.at) if given.at else _GATES[given.state]

    def signature(at: datetime | None) -> Phrase:
        if at is None:
            return Phrase("Not yet recorded", "لم يُسجَّل بعد")
        return _on(Phrase("Recorded", "سُجِّل"), at)

    return _filled(
        write,
        Topic.CONSENTS,
        Phrase("Consents and signatures", "الموافقات والتوقيعات"),
        (Phrase("Owning club's consent", "موافقة النادي المالك"), consent(deal.owner_consent)),
        (Phrase("Professional's consent", "موافقة المحترف"), consent(deal.person_consent)),
        (
            Phrase("Acquiring club's signature", "توقيع النادي المتعاقد"),
            signature(deal.club_signed_at),
        ),
        (Phrase("Professional's signature", "توقيع المحترف"), signature(deal.person_signed_at)),
        (Phrase("Registration", "التسجيل"), _on(Phrase("Filed", "قُدِّم الطلب"), deal.filed_at)),
        (
            Phrase("Cancellation asked by", "طلب الإلغاء"),
            listed([SIDE_NAMES[side] for side in deal.cancellation_asked_by]),
        ),
    )


def _record(write: Writer, deal: Agreement, now: datetime) -> Section:
    shown = [LEG_TITLES[leg] for leg in Leg if leg in deal.offers]
    return _filled(
        write,
        Topic.RECORD,
        Phrase("This sheet", "هذه الورقة"),
        (Phrase("Terms shown", "الشروط المعروضة"), listed(shown or [Phrase("None", "لا يوجد")])),
        (Phrase("Made on", "تاريخ الإصدار"), instant(now)),
    )
