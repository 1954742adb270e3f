"""Which types of a person's data a viewer reads."""

FIELDS = {
    "PROFILE": "name",
    "LISTING": "listings { id }",
    "CONTRACT": "contractEndsOn",
    "VALUATION": "marketValue { amount }",
    "CONTACT": "email",
    "SALARY": "yearlySalary { amount }",
    "MEDICAL": "fitness",
}
SELECTION = " ".join(FIELDS.values())
EVERYTHING = set(FIELDS)
SPORTING = EVERYTHING - {"CONTACT", "SALARY", "MEDICAL"}


def types_in(found):
    return {kind for kind, field in FIELDS.items() if found and found[field.split()[0]]}


async def seen(viewer, person):
    return types_in(await viewer.professional(person, SELECTION))


async def set_all(owner, audience, kinds=FIELDS):
    for kind in kinds:
        await owner.visibility_set(data_type=kind, audience=audience)
