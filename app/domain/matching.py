"""Suggestions: how well each candidate fits a need, and how he compares with the others."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from app.domain.criteria import Criteria, Criterion, Facts, Result, Test, Verdict, evaluate
from app.domain.finance.exchange import ExchangeRate


@dataclass(slots=True)
class Match:
    need_id: UUID
    professional_id: UUID
    listing_id: UUID | None
    factors: tuple[Result, ...]
    percentile: int = 0

    @property
    def score(self) -> int:
        met = sum(factor.verdict is Verdict.MET for factor in self.factors)
        return score_of(met, len(self.factors))


def score_of(met: int, criteria: int) -> int:
    return 100 * met // criteria if criteria else 100


def alert_tests(criteria: Criteria, rates: Sequence[ExchangeRate]) -> list[Test]:
    """The required ones, except of pay: scouts read alerts too."""
    tests = criteria.tests(rates)
    return [test for test in tests if test.required and test.criterion is not Criterion.SALARY]


def meets_all(tests: Iterable[Test], facts: Facts) -> bool:
    return all(test.verdict(facts) is Verdict.MET for test in tests)


def misses_required(tests: Iterable[Test], facts: Facts) -> bool:
    return any(test.required and test.verdict(facts) is Verdict.MISSED for test in tests)


def fit_to_apply(tests: Sequence[Test], facts: Facts) -> tuple[Result, ...] | None:
    """His results, unless the need would refuse him or nothing speaks for him."""
    if misses_required(tests, facts):
        return None
    results = evaluate(tests, facts)
    return results if any(each.verdict is Verdict.MET for each in results) else None


class Squad:
    """People to try against many needs, most of which ask for the same few things."""

    def __init__(self, people: Sequence[Facts]) -> None:
        self._people = people
        self._unrefused: dict[tuple[object, ...], set[int]] = {}

    def fitting(self, tests: Sequence[Test]) -> Iterator[tuple[int, tuple[Result, ...]]]:
        """The place and the results of each who is fit to apply."""
        left = set(range(len(self._people)))
        for test in tests:
            # Sums seldom recur.
            if test.required and test.amounts is None:
                left &= self._unrefused_by(test)
        return ((at, results) for at in left if (results := fit_to_apply(tests, self._people[at])))

    def _unrefused_by(self, test: Test) -> set[int]:
        key = test.criterion, test.operator, test.operand
        if key not in self._unrefused:
            verdicts = enumerate(map(test.verdict, self._people))
            self._unrefused[key] = {at for at, each in verdicts if each is not Verdict.MISSED}
        return self._unrefused[key]


def with_percentiles(matches: list[Match], scores: Counter[int] | None = None) -> list[Match]:
    """Each gets the share of all that score no higher. `scores` tallies a longer list."""
    own = [match.score for match in matches]
    scores = Counter(own) if scores is None else scores
    no_higher = {at: sum(times for each, times in scores.items() if each <= at) for at in set(own)}
    total = scores.total()
    for match, score in zip(matches, own, strict=True):
        match.percentile = 100 * no_higher[score] // total
    return matches
