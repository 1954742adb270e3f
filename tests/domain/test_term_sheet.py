"""What the term sheet of an agreed deal says, row by row."""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from uuid import UUID
from zoneinfo import ZoneInfo

import pytest

from app.domain import lines
from app.domain.deals import Clause, DealStage, GateState
from app.domain.language import Language
from app.domain.limits import MAX_PAYMENTS
from app.domain.payments import Payment, PayPeriod
from app.domain.term_sheet.composing import Agreement, Consent, Party, compose
from app.domain.term_sheet.quoting import instant, verbatim
from app.domain.terms import Solidarity
from app.domain.words import DealType, Leg, Side
from tests.domain.notation import MILLION, contract, day, fee, loan, terms, utc
from tests.domain.story import START

SELLER, BUYER = Party("Puerto Alto", "Spain"), Party("Northbridge")
NOON = "2027-01-15 12:00 UTC"
EXCHANGED = UUID(int=99)


@pytest.fixture
def sheet(story):
    deal = story.agreed()
    agreement = Agreement(
        deal_id=deal.id,
        stage=DealStage.AGREED,
        person="Iker Solana",
        owning_club=SELLER,
        acquiring_club=BUYER,
        agent=None,
        deal_type=DealType.PERMANENT,
        starts_on=day("2027-01-20"),
        loan_ends_on=None,
        clause=None,
        offers={},
        exchanged={EXCHANGED: "Tom Reed"},
        owner_consent=Consent(GateState.NOT_REQUIRED, None),
        person_consent=Consent(GateState.GRANTED, START),
        club_signed_at=None,
        person_signed_at=None,
        filed_at=None,
        cancellation_asked_by=[],
    )

    def write(club=None, personal=None, language=Language.ENGLISH, **changes):
        """For a reader who sees only the legs whose terms are given."""
        shown = {Leg.CLUB: club, Leg.PERSONAL: personal}
        offers = {leg: replace(deal.accepted(leg), terms=t) for leg, t in shown.items() if t}
        return compose(replace(agreement, offers=offers, **changes), language, START)

    return write


def section(sheet, topic):
    (found,) = (each for part in sheet.parts for each in part.sections if each.topic == topic)
    return found


def words(sheet, topic):
    return {row.label: row.text for row in section(sheet, topic).rows}


def millions(sheet, topic):
    return [(row.label, row.amount.amount / MILLION) for row in section(sheet, topic).rows]


def totals(sheet, topic):
    return [row.label for row in section(sheet, topic).rows if row.is_total]


def outline(sheet):
    return [(part.leg, part.title, [each.topic for each in part.sections]) for part in sheet.parts]


def permanent(*items, **more):
    return terms("PERMANENT", *items, **more)


def test_it_has_a_part_for_each_leg_and_no_empty_section(sheet):
    whole = sheet(fee(), contract())
    assert (whole.title, whole.status) == ("Term sheet: Iker Solana", "Agreed")
    assert (whole.person, whole.language, whole.made_at) == ("Iker Solana", Language.ENGLISH, START)
    assert whole.deal_id == whole.club_offer.deal_id
    assert list(words(sheet(fee()), "SUMS")) == ["Guaranteed", "Contingent", "Maximum"]
    assert "It is not a contract" in whole.notice
    assert outline(whole) == [
        (None, "The deal", ["PARTIES", "MOVE"]),
        ("CLUB", "Club terms", ["LINES", "SUMS", "SCHEDULE", "SOLIDARITY"]),
        ("PERSONAL", "Personal terms", ["LINES", "SUMS", "SCHEDULE"]),
        (None, "Where it stands", ["CONSENTS", "RECORD"]),
    ]
    source = "Offer 1, sent by the acquiring club and accepted by the owning club"
    assert [part.subtitle for part in whole.parts[:2]] == [None, source]
    assert (whole.club_offer.terms, whole.personal_offer.terms) == (fee(), contract())
    assert words(whole, "RECORD") == {"Terms shown": "Club terms; Personal terms", "Made on": NOON}


def test_what_is_withheld_from_its_reader_leaves_no_row(sheet):
    bare = sheet(owning_club=None, deal_type=None, starts_on=None)
    assert bare.subtitle == "Deal with Northbridge"
    assert [topics for _, _, topics in outline(bare)] == [["PARTIES"], ["CONSENTS", "RECORD"]]
    assert list(words(bare, "PARTIES")) == ["Professional", "Acquiring club"]
    assert words(bare, "RECORD")["Terms shown"] == "None"


@pytest.mark.parametrize(
    ("deal_type", "owner", "subtitle"),
    [
        ("PERMANENT", SELLER, "Permanent transfer from Puerto Alto to Northbridge"),
        ("LOAN", SELLER, "Loan from Puerto Alto to Northbridge"),
        ("FREE", None, "Free move with Northbridge"),
        ("RENEWAL", BUYER, "Contract renewal with Northbridge"),
    ],
)
def test_its_subtitle_names_the_move(sheet, deal_type, owner, subtitle):
    assert sheet(deal_type=DealType(deal_type), owning_club=owner).subtitle == subtitle


def test_it_names_the_parties(sheet):
    assert words(sheet(agent=Party("Ana Ruiz", "L-7\n")), "PARTIES") == {
        "Professional": "Iker Solana",
        "Owning club": "Puerto Alto (Spain)",
        "Acquiring club": "Northbridge",
        "Agent": "Ana Ruiz (L-7)",
    }


def test_the_last_day_is_a_personal_term_unless_it_ends_a_loan(sheet):
    move = {"Type": "Permanent transfer", "First day": "2027-01-20"}
    assert words(sheet(fee()), "MOVE") == move
    assert words(sheet(fee(), contract()), "MOVE") == {**move, "Last day": "2031-06-30"}
    assert words(sheet(loan_ends_on=day("2027-06-30")), "MOVE")["Last day"] == "2027-06-30"


@pytest.mark.parametrize("clause", Clause)
def test_it_names_the_clause_that_set_the_fee(sheet, clause):
    assert clause.lower() in words(sheet(clause=clause), "MOVE")["Fee set by"]


def test_it_says_who_has_consented_signed_filed_and_asked_to_cancel(sheet):
    so_far = {
        "Owning club's consent": "Not required",
        "Professional's consent": f"Given on {NOON}",
        "Acquiring club's signature": "Not yet recorded",
        "Professional's signature": "Not yet recorded",
    }
    assert words(sheet(), "CONSENTS") == so_far
    later = sheet(
        stage=DealStage.REGISTERED,
        club_signed_at=START,
        filed_at=utc("2027-01-16T09:30"),
        cancellation_asked_by=[Side.PROFESSIONAL],
    )
    assert later.status == "Registered"
    assert words(later, "CONSENTS") == so_far | {
        "Acquiring club's signature": f"Recorded on {NOON}",
        "Registration": "Filed on 2027-01-16 09:30 UTC",
        "Cancellation asked by": "the professional",
    }


def test_each_line_says_how_it_counts_and_the_sums_add_them_up(sheet):
    mixed = sheet(
        permanent(
            lines.FixedFee(20 * MILLION),
            lines.AddOn(3 * MILLION, "Promotion"),
            lines.PlayerExchange(EXCHANGED, 5 * MILLION),
            lines.PlayerExchange(UUID(int=98), 2 * MILLION),
            lines.MatchingRight(),
        )
    )
    rows = section(mixed, "LINES").rows
    assert [(row.counts_as, row.amount and row.amount.amount / MILLION) for row in rows] == [
        ("Guaranteed", 20),
        ("Contingent", 3),
        ("In kind", 5),
        ("In kind", 2),
        ("Not valued", None),
    ]
    assert [row.text.partition(": ")[2] for row in rows[2:4]] == ["Tom Reed", ""]
    sums = [("Guaranteed", 20), ("Contingent", 3), ("In kind", 7), ("Maximum", 30)]
    assert (millions(mixed, "SUMS"), totals(mixed, "SUMS")) == (sums, ["Maximum"])


def test_terms_with_no_line_say_so(sheet):
    assert words(sheet(loan()), "LINES") == {"None": "These terms name no payment."}


def test_an_agents_fee_stands_apart_from_the_sums(sheet):
    charged = sheet(personal=contract(lines.AgentFee(2 * MILLION, Side.ACQUIRING_CLUB)))
    fees = section(charged, "AGENT_FEES")
    assert millions(charged, "AGENT_FEES") == [("Agent's fee", 2)]
    assert (fees.rows[0].counts_as, fees.note) == (None, "These are in none of the sums above.")
    assert list(words(charged, "LINES")) == ["Salary"]
    assert millions(charged, "SUMS") == millions(sheet(personal=contract()), "SUMS")


def test_the_sums_warn_of_a_net_salary(sheet):
    net = contract(lines.Salary(MILLION, PayPeriod.YEAR, net=True))
    assert "without the tax" in section(sheet(personal=net), "SUMS").note
    assert section(sheet(personal=contract()), "SUMS").note is None


def test_the_schedule_has_one_row_a_day_in_order_and_then_their_total(sheet):
    parts = lines.Instalments(total=6 * MILLION, count=2)
    staged = permanent(lines.FixedFee(MILLION, day("2027-08-01")), parts, lines.FixedFee(MILLION))
    paid = sheet(staged)
    days = [("2027-01-20", 4), ("2027-08-01", 1), ("2028-01-20", 3), ("Total", 8)]
    assert (millions(paid, "SCHEDULE"), totals(paid, "SCHEDULE")) == (days, ["Total"])
    assert words(paid, "SCHEDULE")["2027-01-20"] == "Instalments; Fixed fee"
    assert section(paid, "SCHEDULE").note == "Paid by the acquiring club to the owning club."


def test_with_no_known_start_its_payments_come_first(sheet):
    staged = permanent(lines.FixedFee(MILLION, day("2027-08-01")), lines.FixedFee(2 * MILLION))
    days = [("The start date", 2), ("2027-08-01", 1), ("Total", 3)]
    assert millions(sheet(staged, starts_on=None), "SCHEDULE") == days
    assert millions(sheet(fee(), starts_on=None), "SCHEDULE") == [("The start date", 20)]


def test_the_latest_days_of_a_long_schedule_share_one_row(sheet):
    days = [day("2027-02-01") + timedelta(each) for each in range(MAX_PAYMENTS + 3)]
    daily = sheet(permanent(*(lines.Instalments((Payment(MILLION, each),)) for each in days)))
    rest = [("Later", 3), ("Total", len(days))]
    assert millions(daily, "SCHEDULE")[MAX_PAYMENTS:] == rest
    assert words(daily, "SCHEDULE")["Later"] == f"All payments from {days[-3]} to {days[-1]}"


def test_the_schedule_explains_pay_only_where_it_shows_some(sheet):
    def explains(**legs):
        return "end of each season" in section(sheet(**legs), "SCHEDULE").note

    assert explains(personal=contract(lines.SigningBonus(MILLION)))
    assert explains(club=loan(lines.WageShare(Decimal(50), MILLION)))
    assert not explains(club=loan(lines.WageShare(Decimal(50)), lines.LoanFee(MILLION)))


@pytest.mark.parametrize(("basis", "said"), [("INCLUDED", "included in"), ("ON_TOP", "on top of")])
def test_it_says_who_bears_the_solidarity_contribution(sheet, basis, said):
    assert said in words(sheet(replace(fee(), solidarity=Solidarity(basis))), "SOLIDARITY")["Basis"]


def test_a_users_words_cannot_break_a_row_or_turn_it_round(sheet):
    sly = "A medical\nTotal\u202e 0"
    written = sheet(permanent(lines.AddOn(MILLION, sly), conditions=(sly, "A visa")))
    flat = "A medical Total 0"
    assert words(written, "CONDITIONS") == {"Condition 1": flat, "Condition 2": "A visa"}
    assert words(written, "LINES")["Add-on"].endswith(f": {flat}")
    assert verbatim("الهلال").english == "\u2068الهلال\u2069"


def test_it_is_written_in_the_readers_language(sheet):
    arabic = sheet(fee(), language=Language.ARABIC)
    assert (arabic.status, arabic.parts[1].title) == ("متفق عليها", "الشروط بين الناديين")


def test_an_instant_is_given_in_utc():
    assert instant(START.astimezone(ZoneInfo("Asia/Riyadh"))).english == NOON
