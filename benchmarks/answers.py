"""Every benchmark checks what it is answered."""


class WrongAnswer(Exception):
    """Ends the run, so that a quick failure never counts as speed."""


def expect(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise WrongAnswer(f"{what}: expected {expected!r}, found {found!r}")
