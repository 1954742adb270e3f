"""Random writes to all that a search depends on, with few values so that many tie."""

from datetime import date, timedelta
from decimal import Decimal
from uuid import UUID

from app.domain.names import search_keys
from app.domain.strategy import Audience

ZONES = ("Europe/Madrid", "Pacific/Auckland", "America/Havana", "America/Nuuk")
COUNTRIES = ("ES", "BR", "GB-ENG")
POSITIONS = ("GK", "CB", "CF")
CURRENCIES = ("EUR", "GBP", "CLF")
AMOUNTS = (Decimal("0.00"), Decimal("5.00"), Decimal("5.01"), Decimal(f"{10**15}.00"))
# Some begin with the same 16 bytes.
NAMES = ("", "ana", "ana lobo", "bartolomeu silva a", "bartolomeu silva b", "ze silva", "علي")
# More beginnings than the index holds, and one letter that runs into the next word.
NAMES += ("luis maria de la cruz sousa zanetti", "b anaya")
_AUDIENCES = ("PUBLIC", "CLUBS", "COUNTERPARTY", *Audience)
_TYPES = ("profile", "listing", "contract", "valuation", "salary")


def keys_of(name):
    return " ".join(f"'{key}'" for key in search_keys(name))


class Writer:
    def __init__(self, sql, rng, clock):
        self.sql, self.rng, self.clock = sql, rng, clock
        self.clubs, self.people, self.competitions, self.agents = [], [], [], []

    def pick(self, *options):
        return self.rng.choice(options)

    def day(self, *years):
        """Within days of today's date in one of those years from now."""
        today = self.clock.now.date() + timedelta(days=self.rng.randint(-1, 3))
        return date(today.year + self.pick(*years), today.month, 1) + timedelta(today.day - 1)

    def instant(self):
        return self.clock.now + timedelta(hours=self.pick(-9, 1, 30, 9000))

    def money(self, name):
        amount, currency = self.pick(*AMOUNTS), self.pick(*CURRENCIES)
        known = self.rng.random() < 0.8
        return {f"{name}_amount": amount, f"{name}_currency": currency} if known else {}

    def strategy(self):
        return {f"{kind}_audience": self.pick(*_AUDIENCES) for kind in _TYPES}

    async def insert(self, table, **row):
        row["id"] = UUID(int=self.rng.getrandbits(128) & self.pick(-1, -1 << 16))
        places = ", ".join(f"${at + 1}" for at in range(len(row)))
        await self.sql.execute(
            f"INSERT INTO {table} ({', '.join(row)}) VALUES ({places})", *row.values()
        )
        return row["id"]

    async def update(self, table, id, **row):
        changes = ", ".join(f"{name} = ${at + 2}" for at, name in enumerate(row))
        await self.sql.execute(f"UPDATE {table} SET {changes} WHERE id = $1", id, *row.values())

    def named(self):
        name = self.pick(*NAMES)
        return {"name": name, "sort_name": name}

    def club(self):
        return self.strategy() | {
            "country": self.pick(*COUNTRIES),
            "time_zone": self.pick(*ZONES),
            "competition_id": self.pick(None, *self.competitions),
            "is_member": self.pick(True, False),
        }

    def profile(self):
        named, arabic = self.named(), self.pick(None, None, "سالم عبد الله")
        return {
            **named,
            "search_keys": keys_of(named["name"]),
            "arabic_name": arabic,
            "arabic_keys": arabic and keys_of(arabic),
            **self.strategy(),
            **self.money("value"),
            "profile_type": self.pick("PLAYER", "PLAYER", "COACH"),
            "born_on": self.pick(None, date(2008, 2, 29), *(self.day(-18, -25) for _ in range(5))),
            "position": self.pick(None, *POSITIONS),
            "nationalities": self.rng.sample(COUNTRIES, self.pick(0, 1, 2)),
            "foot": self.pick(None, "LEFT", "RIGHT"),
            "height_cm": self.pick(None, 179, 180),
            "vouched": self.pick(True, False),
            "has_seat": self.pick(True, False),
            "created_at": self.clock.now.replace(microsecond=self.pick(0, 1)),
        }

    async def fill(self, people):
        await self.sql.execute(
            """INSERT INTO exchange_rate (pair, dated, base, quote, rate, source)
            VALUES ('EURGBP', '2020-01-01', 'EUR', 'GBP', 1.002, 'test')"""
        )
        self.competitions = [await self.insert("competition", name=name) for name in "ab"]
        self.agents = [await self.insert("agent", **self.named(), search_keys="")]
        for _ in range(6):
            row = self.named() | self.club()
            self.clubs.append(await self.insert("club", **row, search_keys=""))
        for _ in range(people):
            await self.add_person()

    async def add_person(self):
        person = await self.insert("professional", **self.profile())
        self.people.append(person)
        for add in (self.move, self.advertise, self.bid, self.bid, self.represent, self.record_fee):
            await add(person)

    async def edit_profile(self, person):
        await self.update("professional", person, **self.profile())

    async def edit_club(self, person):
        await self.update("club", self.pick(*self.clubs), **self.club())

    async def move(self, person):
        """To any of a contract, the next one and a loan."""
        await self.sql.execute("DELETE FROM tenure WHERE professional_id = $1", person)
        edges = [self.clock.now - timedelta(days=9), *sorted(self.instant() for _ in range(2))]
        for is_loan, at, chance in ((False, 0, 0.9), (False, 1, 0.8), (True, 1, 0.3)):
            if self.rng.random() < chance:
                await self.insert(
                    "tenure",
                    professional_id=person,
                    club_id=self.pick(*self.clubs),
                    is_loan=is_loan,
                    season="",
                    # Free windows open six months before.
                    ends_on=self.pick(None, self.day(2), self.day(0) + timedelta(days=182)),
                    from_at=edges[at],
                    until_at=edges[at + 1],
                    **self.money("salary"),
                )

    async def _any_holder(self, person):
        rows = await self.sql.fetch(
            "SELECT club_id FROM tenure WHERE professional_id = $1 ORDER BY id", person
        )
        return self.pick(None, *(club for (club,) in rows))

    async def advertise(self, person):
        await self.sql.execute(
            "UPDATE listing SET withdrawn_at = published_at WHERE professional_id = $1", person
        )
        for club in dict.fromkeys([await self._any_holder(person) for _ in range(3)]):
            await self.insert(
                "listing",
                professional_id=person,
                club_id=club,
                season="",
                policy=self.pick("{}", '{"deal_type": "LOAN"}'),
                published_at=self.instant(),
                **self.money("asking"),
            )

    async def bid(self, person, **given):
        owner = await self._any_holder(person)
        disclosed = ["SALARY", "VALUATION"], ["PROFILE", "LISTING", "CONTRACT"]
        drawn = {
            "owning_club_id": owner,
            # His own club's is a renewal.
            "acquiring_club_id": self.pick(*self.clubs),
            "counterparty_until": self.instant(),
            "disclosed": self.pick([], [], *disclosed),
        }
        await self.insert(
            "deal",
            professional_id=person,
            **drawn | given,
            active_at=self.clock.now,
            **dict.fromkeys(("owner_consent", "person_consent", "owner_gate"), "PENDING"),
            **{name: [] for name in ("reached", "cancellation_by", "referred_legs")},
            opened_by="ACQUIRING_CLUB",
            route="DIRECT",
            season="",
            stage="OPEN",
        )

    async def move_bids(self, person):
        await self.sql.execute(
            "UPDATE deal SET counterparty_until = $2 WHERE professional_id = $1",
            person,
            self.pick(None, self.instant()),
        )

    async def represent(self, person):
        await self.sql.execute("DELETE FROM mandate WHERE professional_id = $1", person)
        await self.insert(
            "mandate",
            professional_id=person,
            agent_id=self.agents[0],
            ends_on=self.day(1),
            confirmed_at=self.pick(None, self.clock.now),
            until_at=self.instant(),
        )

    async def record_fee(self, person):
        await self.insert(
            "past_transfer",
            professional_id=person,
            moved_on=self.day(-1, -1, 0),
            season="",
            from_club_id=self.pick(None, *self.clubs),
            fee_amount=self.pick(None, *AMOUNTS[:3]),
            value_amount=self.pick(None, *AMOUNTS),
            currency=self.pick(*CURRENCIES[:2]),
            source_id=str(self.rng.random()),
        )

    async def forget_fees(self, person):
        await self.sql.execute("DELETE FROM past_transfer WHERE professional_id = $1", person)

    async def write(self):
        edits = self.edit_profile, self.edit_club, self.move, self.advertise, self.bid
        more = self.represent, self.record_fee, self.forget_fees, lambda _: self.add_person()
        await self.pick(*edits, *more, self.move_bids)(self.pick(*self.people))
