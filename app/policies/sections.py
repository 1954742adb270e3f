"""The lists that a seat could ever find something in, by the policies that guard them."""

from enum import auto
from functools import partial

from app.domain.needs import check_keeps_needs
from app.domain.negotiation.representation import check_has_mandates
from app.domain.parties import Actor
from app.domain.refusals import passes
from app.domain.words import Word
from app.policies.accounts import oversees
from app.policies.authority import check_exports
from app.policies.deals import follows_deals
from app.policies.needs import follows_applications


class Section(Word):
    """Something that only some seats read, named after its query. EXPORTS: a club's downloads."""

    DEALS = auto()
    MANDATES = auto()
    OWN_NEEDS = auto()
    APPLICATIONS = auto()
    EXPORTS = auto()
    CLAIMS = auto()
    AUDIT_TRAIL = auto()


def sections(actor: Actor) -> list[Section]:
    role = actor.role
    is_open = {
        Section.DEALS: follows_deals(role),
        Section.MANDATES: passes(partial(check_has_mandates, actor)),
        Section.OWN_NEEDS: passes(partial(check_keeps_needs, actor)),
        Section.APPLICATIONS: follows_applications(role),
        Section.EXPORTS: passes(partial(check_exports, actor)),
        Section.CLAIMS: oversees(role),
        Section.AUDIT_TRAIL: oversees(role),
    }
    return [section for section in Section if is_open[section]]
