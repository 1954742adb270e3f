"""Each rule's check: the sentences, if any, in which it warns of a move."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction

from app.domain.calendar import DAY, add_months, season_of, season_start
from app.domain.lines import AgentFee
from app.domain.money import Money, share, total
from app.domain.refusals import ErrorCode, Refusal
from app.domain.regulations.book import Figures, Rule, RuleBook
from app.domain.regulations.cases import Case, Player
from app.domain.words import DealType, Side

Said = Iterator[str]
THRESHOLD_CURRENCY = "USD"
SQUAD_RULES = (Rule.SQUAD_SIZE, Rule.FOREIGN_PLAYERS)


def _years(count: Decimal) -> str:
    return f"{count} year{'s' * (count != 1)}"


def _over(fact: str, limit: Decimal) -> str:
    return f"{fact}; the limit is {limit}."


def _runs_longer(case: Case, years: Decimal) -> bool:
    first, last = case.terms.starts_on, case.terms.ends_on
    return bool(first and last and last >= add_months(first, 12 * int(years)))


def _is_under(case: Case, age: Decimal) -> bool:
    known = case.person.age_on(case.first_day)
    return known is not None and known < age


def _contract_length(case: Case, figures: Figures) -> Said:
    minor = _is_under(case, figures["adultAge"])
    most = figures["minorMaxYears" if minor else "maxYears"]
    if case.terms.deal_type is not DealType.LOAN and _runs_longer(case, most):
        whose = f" for a player under {figures['adultAge']}" * minor
        yield f"A contract{whose} may run for {_years(most)} at most."


def _minor_abroad(case: Case, figures: Figures) -> Said:
    if case.is_between_countries and _is_under(case, figures["adultAge"]):
        yield f"A move between countries under age {figures['adultAge']} needs an exception."


def _loan_length(case: Case, figures: Figures) -> Said:
    if case.is_loan_abroad and _runs_longer(case, figures["maxYears"]):
        yield f"A loan between countries may run for {_years(figures['maxYears'])} at most."


def _loaning_on(case: Case, _: Figures) -> Said:
    person = case.person
    # With its end withheld, the loan is known to run today and no longer.
    running = case.first_day <= (person.loan_ends_on or case.today)
    elsewhere = case.acquirer and person.loan_club_id not in (None, case.acquirer.id)
    if case.is_loan_abroad and running and elsewhere:
        yield "He would still be on loan at another club, and may not be loaned on."


def _is_exempt(player: Player, day: date, figures: Figures) -> bool:
    """Young, and trained by the club that lends him."""
    age, oldest = player.age_on(day), int(figures["exemptUpToAge"])
    if player.born_on is None or age is None or age > oldest:
        return False
    first = add_months(player.born_on, 12 * int(figures["trainedFromAge"]))
    spells = (spell for spell in player.training if spell.club_id == player.club_id)
    return (
        sum(each.days_within(first, day - DAY) for each in spells) >= 365 * figures["trainedYears"]
    )


def _loan_cap(case: Case, figures: Figures) -> Said:
    day, owner, acquirer = case.first_day, case.owner, case.acquirer
    if not (case.is_loan_abroad and owner and acquirer) or _is_exempt(case.person, day, figures):
        return
    loans = [
        (each.club_id == owner.id, each.loan_club_id == acquirer.id)
        for each in case.other_players
        if each.borrower_on(day) and each.club_country != each.loan_club_country
        if not _is_exempt(each, day, figures)
    ]
    for figure, count, what in (
        ("maxIn", sum(borrowed for _, borrowed in loans), "into the borrowing club"),
        ("maxOut", sum(lent for lent, _ in loans), "out of the lending club"),
        ("maxBetween", sum(map(all, loans)), "from one of these clubs to the other"),
    ):
        if count >= figures[figure]:
            yield _over(f"There would be {count + 1} international loans {what}", figures[figure])


def _clubs_in_a_season(case: Case, figures: Figures) -> Said:
    season = season_of(case.first_day)
    moves = [move for move in case.past_moves if season_of(move.moved_on) == season]
    owner, acquirer = (club.id if club else None for club in (case.owner, case.acquirer))
    past = [(move.moved_on, move.from_club_id, move.to_club_id) for move in moves]
    steps = [*past, (case.first_day, owner, acquirer)]
    # The club that he leaves on a season's first day had him in the season before.
    left = {club for day, club, _ in steps if day != season_start(day)}
    count = len((left | {club for _, _, club in steps}) - {None})
    if case.changes_club and count > figures["maxClubs"]:
        yield _over(f"He would be registered with {count} clubs in {season}", figures["maxClubs"])


def _bridge_transfer(case: Case, figures: Figures) -> Said:
    moves = sorted(case.past_moves, key=lambda move: move.moved_on)
    if (
        not moves
        or not case.changes_club
        or (case.acquirer and case.acquirer.id == moves[-1].to_club_id)
    ):
        return
    last = moves[-1]
    # Imported histories list a return from a loan as a transfer.
    if any(
        (m.to_club_id, m.from_club_id) == (last.from_club_id, last.to_club_id) for m in moves[-2:-1]
    ):
        return
    weeks = int(figures["weeks"])
    if abs(case.first_day - last.moved_on) <= timedelta(weeks=weeks):
        yield f"A second transfer within {weeks} weeks is presumed to be a bridge transfer."


def _agent_fee_cap(case: Case, figures: Figures) -> Said:
    terms, converter = case.terms, case.converter
    fees = [fee.amount for fee in terms.lines_of(AgentFee) if fee.paid_by is Side.PROFESSIONAL]
    fee, pay = total(fees, terms.currency), terms.yearly_pay or Decimal()
    lower, upper = (Fraction(figures[name]) / 100 for name in ("lowerPercent", "upperPercent"))

    def cap(threshold: Decimal) -> Money:
        below = min(pay, threshold)
        exact = Fraction(below) * lower + Fraction(pay - below) * upper
        return Money(share(Decimal(1), exact, terms.currency), terms.currency)

    said = "An agent's fee that the player pays may be {} at most on this yearly pay"
    if converter and converter.converts(THRESHOLD_CURRENCY):
        most = cap(converter.convert(Money(figures["thresholdUsd"], THRESHOLD_CURRENCY)).amount)
        rate = converter.rate_for(THRESHOLD_CURRENCY)
        at = f", at {rate.rate:f} {rate.quote} to the {rate.base} of {rate.dated}" if rate else ""
        if fee > most.amount:
            yield f"{said.format(most)}{at}."
    else:
        least, most = sorted((cap(Decimal()), cap(pay)), key=lambda money: money.amount)
        if fee > least.amount:
            span = f"from {least} to {most}"
            yield f"{said.format(span)}; no rate to USD is on file to say which."


def _playing_for_acquirer(case: Case) -> list[Player]:
    if case.acquirer is None or case.person.id is None or not case.changes_club:
        return []
    day, club_id = case.first_day, case.acquirer.id
    others = (p for p in case.other_players if p.plays_for_on(day) == club_id)
    return [case.person, *others]


def _squad_size(case: Case, figures: Figures) -> Said:
    count = len(_playing_for_acquirer(case))
    if count > figures["maxPlayers"]:
        yield _over(f"The squad would have {count} players", figures["maxPlayers"])


def _foreign_players(case: Case, figures: Figures) -> Said:
    home = case.acquirer.country if case.acquirer else None
    squad = _playing_for_acquirer(case)
    foreign = [each for each in squad if each.nationalities and home not in each.nationalities]
    if case.person in foreign and len(foreign) > figures["maxPlayers"]:
        yield _over(f"The squad would have {len(foreign)} foreign players", figures["maxPlayers"])


_CHECKS: dict[Rule, Callable[[Case, Figures], Said]] = {
    Rule.CONTRACT_LENGTH: _contract_length,
    Rule.MINOR_ABROAD: _minor_abroad,
    Rule.LOAN_LENGTH: _loan_length,
    Rule.LOANING_ON: _loaning_on,
    Rule.LOAN_CAP: _loan_cap,
    Rule.CLUBS_IN_A_SEASON: _clubs_in_a_season,
    Rule.BRIDGE_TRANSFER: _bridge_transfer,
    Rule.AGENT_FEE_CAP: _agent_fee_cap,
    Rule.SQUAD_SIZE: _squad_size,
    Rule.FOREIGN_PLAYERS: _foreign_players,
}


def figures_for(case: Case, book: RuleBook, rule: Rule) -> Figures | None:
    """Those in force when the move starts. The rules are for players, not for staff."""
    return book.figures(rule, case.first_day, case.competition_id) if case.is_of_player else None


def counts_loans(case: Case, book: RuleBook) -> bool:
    """Those into and out of either club."""
    return case.is_loan_abroad and figures_for(case, book, Rule.LOAN_CAP) is not None


def counts_acquirers_squad(case: Case, book: RuleBook) -> bool:
    return case.changes_club and any(figures_for(case, book, rule) for rule in SQUAD_RULES)


def warnings(case: Case, book: RuleBook) -> list[Refusal]:
    return [
        Refusal(ErrorCode.RULE_WARNING, sentence, rule=rule)
        for rule, check in _CHECKS.items()
        if (figures := figures_for(case, book, rule)) is not None
        for sentence in check(case, figures)
    ]
