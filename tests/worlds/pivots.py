"""Each secret's two values lie on either side of a pivot, and generated arguments ask for it."""

AMOUNTS, AMOUNT = (7_000_000, 31_000_000), 15_000_000
LAST_DAYS, DAY = ("2029-06-30", "2032-06-30"), "2031-01-01"
LOAN_ENDS, DAY_IN_LOAN = ("2027-05-31", "2027-12-31"), "2027-09-01"
BIRTHDAYS, AGE = ("2005-03-04", "1994-03-04"), 27
HEIGHTS, HEIGHT = (170, 195), 180
WORDS = ("Ashby", "Quillon")
# Unknown to the marketplace in the usual world.
ADDRESS = "quillon@example.test"
FILE = f"name,born\n{WORDS[1]},{BIRTHDAYS[1]}\n"
