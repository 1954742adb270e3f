"""The part of a term sheet that one accepted offer fills."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from uuid import UUID

from app.domain.language import Phrase, listed, say
from app.domain.limits import MAX_PAYMENTS
from app.domain.lines import AgentFee, Line, PlayerExchange, Salary
from app.domain.money import Money
from app.domain.offers import Offer
from app.domain.payments import Weight, Worth
from app.domain.term_sheet.quoting import verbatim, with_quoted_text
from app.domain.term_sheet.sheet import Part, Row, Section, Writer
from app.domain.term_sheet.sheet import TermSheetTopic as Topic
from app.domain.terms import Solidarity, Terms
from app.domain.valuation import Valuation
from app.domain.words import SIDE_NAMES, Leg

LEG_TITLES = {
    Leg.CLUB: Phrase("Club terms", "الشروط بين الناديين"),
    Leg.PERSONAL: Phrase("Personal terms", "الشروط الشخصية"),
}
_WEIGHTS = {
    Weight.GUARANTEED: Phrase("Guaranteed", "مضمون"),
    Weight.CONTINGENT: Phrase("Contingent", "مشروط"),
    Weight.IN_KIND: Phrase("In kind", "عيني"),
    Weight.APART: Phrase(),
}
_NOT_VALUED = Phrase("Not valued", "غير مُقوَّم")
_SOLIDARITY = {
    Solidarity.INCLUDED: Phrase(
        "Any share owed to the clubs that trained him is included in the fee.",
        "أي حصة مستحقة للأندية التي درّبته مشمولة في رسوم الانتقال.",
    ),
    Solidarity.ON_TOP: Phrase(
        "Any share owed to the clubs that trained him is paid on top of the fee.",
        "أي حصة مستحقة للأندية التي درّبته تُدفع إضافةً إلى رسوم الانتقال.",
    ),
}

Valued = list[tuple[Line, Worth | None]]


def leg_part(
    write: Writer, offer: Offer, starts_on: date | None, exchanged: Mapping[UUID, str]
) -> Part:
    valuation = Valuation(offer.terms, offer.leg)
    if starts_on:
        valuation = valuation.starting_by_default_on(starts_on)
    terms = valuation.terms
    valued = [(line, line.worth(terms)) for line in terms.lines]
    items: list[Row] = []
    agent_fees: list[Row] = []
    for line, worth in valued:
        rows = agent_fees if isinstance(line, AgentFee) else items
        rows.append(_line_row(write, line, worth, terms, exchanged))
    nothing = write.row(
        Phrase("None", "لا يوجد"),
        Phrase("These terms name no payment.", "لا تنص هذه الشروط على أي مبالغ."),
    )
    sections = [
        write.section(Topic.LINES, Phrase("Line items", "البنود"), items or [nothing]),
        _conditions(write, terms),
        _sums(write, valuation),
        _schedule(write, valuation, valued),
        write.section(
            Topic.AGENT_FEES,
            Phrase("Agent's fees", "أتعاب الوكيل"),
            agent_fees,
            Phrase("These are in none of the sums above.", "لا تدخل في أي من المجاميع أعلاه."),
        ),
        _solidarity(write, offer),
    ]
    source = say(
        "Offer {number}, sent by {sender} and accepted by {receiver}",
        "العرض رقم {number}، قدّمه {sender} وقبله {receiver}",
        number=offer.number,
        sender=SIDE_NAMES[offer.sent_by],
        receiver=SIDE_NAMES[offer.receiver],
    )
    return write.part(offer.leg, LEG_TITLES[offer.leg], sections, source)


def _line_row(
    write: Writer, line: Line, worth: Worth | None, terms: Terms, exchanged: Mapping[UUID, str]
) -> Row:
    text = with_quoted_text(line).phrase(terms)
    if isinstance(line, PlayerExchange) and line.professional_id in exchanged:
        text += Phrase(": ", ": ") + verbatim(exchanged[line.professional_id])
    if worth is None:
        return write.row(line.label, text, None, _NOT_VALUED)
    return write.row(line.label, text, Money(worth.amount, terms.currency), _WEIGHTS[worth.weight])


def _conditions(write: Writer, terms: Terms) -> Section:
    rows = [
        write.row(say("Condition {number}", "الشرط {number}", number=number), verbatim(condition))
        for number, condition in enumerate(terms.conditions, 1)
    ]
    return write.section(Topic.CONDITIONS, Phrase("Conditions", "الشروط المعلَّق عليها"), rows)


def _sums(write: Writer, valuation: Valuation) -> Section:
    always = Phrase("Owed whatever happens", "مستحق في جميع الأحوال")
    if_met = Phrase("Owed if every trigger is met", "مستحق إذا تحققت جميع الشروط")
    players = Phrase("Players in exchange", "لاعبون على سبيل المبادلة")
    rows = [
        write.row(_WEIGHTS[Weight.GUARANTEED], always, valuation.guaranteed),
        write.row(_WEIGHTS[Weight.CONTINGENT], if_met, valuation.contingent),
    ]
    if valuation.in_kind.amount:
        rows.append(write.row(_WEIGHTS[Weight.IN_KIND], players, valuation.in_kind))
    maximum = Phrase("Maximum", "الحد الأقصى")
    rows.append(write.row(maximum, amount=valuation.maximum, is_total=True))
    note = Phrase()
    if any(salary.net for salary in valuation.terms.lines_of(Salary)):
        note = Phrase(
            "A net salary counts as stated, without the tax on it.",
            "يُحتسب الراتب الصافي كما ورد، دون الضريبة المستحقة عليه.",
        )
    return write.section(Topic.SUMS, Phrase("Sums", "المجاميع"), rows, note)


def _schedule(write: Writer, valuation: Valuation, valued: Valued) -> Section:
    """One row a day. An offer may hold 12,000 payments, so the latest days share one row."""
    sums: defaultdict[date | None, Decimal] = defaultdict(Decimal)
    labels: defaultdict[date | None, dict[str, Phrase]] = defaultdict(dict)
    for line, worth in valued:
        for payment in worth.payments if worth else ():
            sums[payment.due_on] += payment.amount
            labels[payment.due_on][line.key] = line.label
    days, currency = sorted(sums, key=lambda day: day or date.min), valuation.terms.currency
    rows = [
        write.row(
            verbatim(day) if day else Phrase("The start date", "تاريخ البدء"),
            listed(list(labels[day].values())),
            Money(sums[day], currency),
        )
        for day in days[:MAX_PAYMENTS]
    ]
    if later := days[MAX_PAYMENTS:]:
        rest = say(
            "All payments from {first} to {last}",
            "جميع الدفعات من {first} إلى {last}",
            first=later[0],
            last=later[-1],
        )
        amount = sum((sums[day] for day in later), Decimal())
        rows.append(write.row(Phrase("Later", "لاحقاً"), rest, Money(amount, currency)))
    if len(rows) > 1:
        whole = Phrase("Total", "الإجمالي")
        rows.append(write.row(whole, amount=valuation.guaranteed, is_total=True))
    payer, payee = (SIDE_NAMES[side] for side in valuation.leg.sides)
    note = say(
        "Paid by {payer} to {payee}.", "يدفعها {payer} إلى {payee}.", payer=payer, payee=payee
    )
    if any(worth and (line.is_wages or isinstance(line, Salary)) for line, worth in valued):
        note += Phrase(
            " Pay is shown as one payment at the end of each season.",
            " تُعرض الأجور دفعةً واحدة في نهاية كل موسم.",
        )
    title = Phrase("Schedule of guaranteed payments", "جدول الدفعات المضمونة")
    return write.section(Topic.SCHEDULE, title, rows, note)


def _solidarity(write: Writer, offer: Offer) -> Section:
    basis = write.row(Phrase("Basis", "الأساس"), _SOLIDARITY[offer.terms.solidarity])
    title = Phrase("Solidarity contribution", "مساهمة التضامن")
    return write.section(Topic.SOLIDARITY, title, [basis] if offer.leg is Leg.CLUB else [])
