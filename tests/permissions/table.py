"""Who may call each mutation. The tests hold the server to it, and the manual is made from it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from app.domain.events import Stream
from app.services.reads.events import cursor_at
from tests.api.accounts.steps import ADDRESS, NEW_PASSWORD
from tests.api.bargaining.steps import brief
from tests.api.needs.steps import DEADLINE
from tests.api.webhooks.receiving import URL
from tests.permissions import scenes as at
from tests.permissions.viewers import (
    ACQUIRING,
    ADMIN,
    AGENT,
    ANY_CLUB,
    ANY_SEAT,
    ANYONE,
    EITHER,
    HIS_SIDE,
    OTHER_AGENT,
    OTHER_PERSON,
    OWNING,
    PERSON,
    POWERLESS,
    THIRD,
)
from tests.support.client import File
from tests.support.market import PASSWORD, eur, fee, free, wages


@dataclass(frozen=True)
class Rule:
    mutation: str
    case: str
    scene: Callable
    # From the world, in which `me` is the caller.
    arguments: Callable
    may: frozenset
    # Who gets each code other than FORBIDDEN and NOT_FOUND.
    codes: dict


def rule(mutation, case, scene, arguments, may, **codes):
    return Rule(mutation, case, scene, arguments, may, codes)


def given(**fixed):
    return lambda w: fixed


def on(argument, thing):
    """Arguments that name one of the world's things."""

    def arguments(**more):
        def read(w):
            found = getattr(w, thing)
            extra = {name: each(w) if callable(each) else each for name, each in more.items()}
            return {argument: getattr(found, "id", found), **extra}

        return read

    return arguments


him, deal, offer = on("professionalId", "player"), on("dealId", "deal"), on("offerId", "offer")
record, listing, mandate = on("professionalId", "record"), on("id", "listing"), on("id", "mandate")
need, application = on("id", "need"), on("id", "application")
request, webhook = on("id", "request"), on("id", "webhook")


def buyer(w):
    return w.buyer.id


def anothers_key(w):
    scout = w.viewers["the owning club's scout"]
    return (w.seller if w.me is scout else scout).spare_key


def part_exchange(w):
    return fee(5_000_000, {"playerExchange": {"professionalId": w.makeweight, "value": "1000000"}})


def contract(w):
    return {"clubId": w.seller.id, "endsOn": "2030-06-30"}


def extension(w):
    return contract(w) | {"endsOn": "2032-06-30"}


def trained(w):
    spell = {"clubName": "Northbridge", "startsOn": "2014-07-01", "endsOn": "2018-06-30"}
    return {"training": [spell | {"clubId": w.buyer.id}]}


def in_league(w):
    return {"competitionIds": [w.competition]}


def for_league(w):
    return {"criteria": in_league(w)}


question = on("questionId", "entry")
TEXT = {"text": "Well?"}
WHY = {"reason": "A good reason."}
WINDOW = {
    "country": "ES",
    "season": "2026/27",
    "opensAt": "2027-01-01T00:00Z",
    "closesAt": "2027-02-01T00:00Z",
    "timeZone": "Europe/Madrid",
}
RATE = {"base": "EUR", "quote": "GBP", "rate": "0.85", "dated": "2027-01-01"}
TAX = [{"label": "Tax", "percent": "40"}]
NOBODY = frozenset()
WITH_PASSWORD = ANY_SEAT - ADMIN
PLAN = {"dueOn": "2027-01-20", "responsible": "ACQUIRING_CLUB"}
milestone = partial(deal, milestoneId=lambda w: w.milestone)
payment, template = on("paymentId", "payment"), on("id", "template")
ACTS_FOR_HIM = PERSON | AGENT
INSTRUCTED = {"CLIENT_INSTRUCTION_REQUIRED": POWERLESS}

# fmt: off
SECTIONS = {
    "Credentials": [
        rule("signIn", "With the seat's password", at.seated,
             on("seatId", "seat")(email=ADDRESS, password=PASSWORD), ANYONE),
        rule("signOut", "", at.start, given(), ANY_SEAT),
        rule("passwordChange", "", at.start, given(password=PASSWORD, newPassword=NEW_PASSWORD),
             WITH_PASSWORD, INVALID=ADMIN),
        rule("passwordResetRequest", "", at.start, given(email=ADDRESS), ANYONE),
        rule("passwordReset", "With the mailed token", at.reset_asked,
             on("token", "token")(password=NEW_PASSWORD), ANYONE),
        rule("totpBegin", "", at.start, given(password=PASSWORD), WITH_PASSWORD, INVALID=ADMIN),
        rule("totpSet", "", at.totp_begun, on("code", "code")(enabled=True, password=PASSWORD),
             WITH_PASSWORD, INVALID=ADMIN),
        rule("apiKeyCreate", "", at.start, given(name="robot"), ANY_SEAT),
        rule("apiKeyRevoke", "A key of one's own seat", at.start,
             lambda w: {"id": w.me.spare_key}, ANY_SEAT),
        rule("apiKeyRevoke", "A key of another seat, even in one's own club", at.start,
             lambda w: {"id": anothers_key(w)}, NOBODY),
    ],
    "Webhooks": [
        rule("webhookCreate", "", at.start, given(url=URL),
             ANY_CLUB.owner | HIS_SIDE | OTHER_PERSON | OTHER_AGENT | ADMIN),
        rule("webhookUpdate", "The owning club's", at.hooked, webhook(types=["DEAL_AGREED"]),
             OWNING.owner),
        rule("webhookSecretRotate", "The owning club's", at.hooked, webhook(), OWNING.owner),
        rule("webhookSwitch", "The owning club's, on", at.hooked, webhook(enabled=True),
             OWNING.owner),
        rule("webhookSwitch", "The owning club's, off", at.hooked, webhook(enabled=False),
             OWNING.owner),
        rule("webhookReplay", "The owning club's", at.hooked, on("deliveryId", "delivery")(),
             OWNING.owner),
        rule("webhookDelete", "The owning club's", at.hooked, webhook(), OWNING.owner),
    ],
    "Notifications": [
        rule("notificationMarkRead", "For one's own seat", at.start,
             given(eventCursor=cursor_at(Stream.DEALS, 0)), ANY_SEAT),
        rule("notificationsMarkRead", "For one's own seat", at.start, given(), ANY_SEAT),
        rule("languageSet", "", at.start, given(language="ARABIC"), ANY_SEAT),
        rule("digestSet", "For one's own seat", at.start, given(interval="HOURS_6"), ANY_SEAT),
        rule("digestSend", "For one's own seat", at.start, given(), ANY_SEAT),
    ],
    "Seats": [
        rule("inviteCreate", "Staff for one's own club", at.start,
             given(email=ADDRESS, role="NEGOTIATOR"), ANY_CLUB.owner),
        rule("inviteCreate", "Another owner for the owning club", at.start,
             on("clubId", "seller")(email=ADDRESS, role="OWNER"), OWNING.owner),
        rule("inviteCreate", "A club's first owner", at.start,
             on("clubId", "shadow")(email=ADDRESS, role="OWNER"), ADMIN),
        rule("inviteCreate", "A person who has no seat", at.seatless,
             record(email=ADDRESS, role="PROFESSIONAL"), ADMIN),
        rule("inviteCreate", "An agent who has no seat", at.seatless,
             on("agentId", "new_agent")(email=ADDRESS, role="AGENT"), ADMIN),
        rule("inviteCreate", "An admin", at.start, given(email=ADDRESS, role="ADMIN"), NOBODY),
        rule("inviteAccept", "With the token", at.staff_invited,
             on("token", "token")(password=PASSWORD), ANYONE),
        rule("inviteRevoke", "The owning club's invitation", at.staff_invited,
             on("id", "invitation")(), OWNING.owner),
        rule("inviteRevoke", "An admin's invitation", at.owner_invited,
             on("id", "invitation")(), ADMIN),
        rule("signUp", "Claiming a club", at.start,
             lambda w: {"email": ADDRESS, "claim": {"clubId": w.shadow}}, ANYONE),
        rule("signUp", "Claiming a public profile", at.seatless,
             lambda w: {"email": ADDRESS, "claim": {"professionalId": w.record}}, ANYONE),
        rule("signUpConfirm", "With the mailed token", at.signed_up,
             on("token", "token")(password=PASSWORD), ANYONE),
        rule("seatTierSet", "A seat of the owning club", at.start,
             on("seatId", "scout_seat")(tier="BASIC"), OWNING.owner),
        rule("seatRemove", "A seat of the owning club", at.start,
             on("seatId", "scout_seat")(), OWNING.owner),
    ],
    "Running the market": [
        rule("claimVerify", "", at.claimed, on("id", "claim")(), ADMIN),
        rule("claimReject", "", at.claimed, on("id", "claim")(**WHY), ADMIN),
        rule("verificationRevoke", "", at.start, on("partyId", "seller")(**WHY), ADMIN),
        rule("clubOwnerReplace", "", at.start, on("clubId", "seller")(email=ADDRESS, **WHY), ADMIN),
        rule("clubMerge", "", at.start,
             lambda w: {"duplicateId": w.shadow, "intoId": w.seller.id}, ADMIN),
        rule("clubCreate", "", at.start, given(name="Newcomers", country="ES"), ADMIN),
        rule("agentCreate", "", at.start, given(name="New Agent"), ADMIN),
        rule("windowCreate", "", at.start, given(**WINDOW), ADMIN),
        rule("windowDelete", "", at.window_open, on("id", "window")(), ADMIN),
        rule("directApproachSet", "", at.start, given(actor="CLUB", enabled=False), ADMIN),
        rule("offerLifetimeSet", "", at.start, given(days=3), ADMIN),
        rule("exchangeRatesLoad", "", at.start, given(rates=[RATE]), ADMIN),
        rule("competitionCreate", "", at.start, given(name="League"), ADMIN),
        rule("clubArabicNameSet", "The acquiring club's", at.start,
             on("clubId", "buyer")(arabicName="الجسر الشمالي"), ACQUIRING.owner | ADMIN),
        rule("clubCompetitionSet", "", at.regulated,
             on("competitionId", "competition")(clubId=buyer), ADMIN),
        rule("regulationSet", "", at.regulated,
             on("competitionId", "competition")(rule="LOAN_CAP", enabled=False), ADMIN),
        rule("regulationDelete", "", at.regulated, on("id", "regulation")(), ADMIN),
        rule("dealCloseUnregistered", "", at.overdue, deal(**WHY), ADMIN),
        rule("registrationVoid", "", at.registered, deal(**WHY), ADMIN),
    ],
    "Settings, people and contracts": [
        rule("visibilitySet", "One's own strategy", at.start,
             given(dataType="SALARY", audience="CLUBS"), ANY_CLUB.owner | PERSON | OTHER_PERSON),
        rule("approvalSet", "For one's own club", at.start, given(enabled=True), ANY_CLUB.owner),
        rule("professionalCreate", "Under contract with the owning club", at.start,
             lambda w: {"profile": {"name": "New Man"} | trained(w), "contract": contract(w)},
             OWNING.dealers | ADMIN),
        rule("professionalCreate", "Unattached", at.start,
             given(profile={"name": "New Man"}), ADMIN),
        rule("professionalUpdate", "His profile", at.start,
             him(changes=trained), OWNING.dealers),
        rule("contractPaySet", "", at.start, him(yearlySalary=eur(1)), OWNING.full),
        rule("professionalUpdate", "His medical data", at.start,
             him(changes={"fitness": "INJURED"}), OWNING.full),
        rule("professionalUpdate", "His email or phone", at.start,
             him(changes={"email": ADDRESS}), OWNING.full | PERSON),
        rule("professionalUpdate", "While he is unattached", at.unattached,
             him(changes={"heightCm": 181}), PERSON),
        rule("professionalUpdate", "A record that no member keeps", at.unkept,
             record(changes={"heightCm": 181}), ADMIN),
        rule("professionalConfirm", "That he is unattached", at.unconfirmed, him(), PERSON | ADMIN),
        rule("professionalConfirm", "His contract, if he has a seat", at.unconfirmed,
             him(contract=contract), ADMIN),
        rule("professionalConfirm", "His contract, if he has none", at.unconfirmed,
             record(contract=contract), OWNING.dealers | ADMIN),
        rule("contractEndPropose", "", at.start, him(), OWNING.dealers),
        rule("contractEndConfirm", "", at.end_proposed, him(), PERSON | ADMIN),
        rule("contractEndDecline", "", at.end_proposed, him(), OWNING.dealers | PERSON | ADMIN),
        rule("contractRecord", "For the owning club", at.start, him(contract=extension),
             OWNING.dealers),
        rule("contractRecord", "For the acquiring club, with his pay", at.start,
             him(contract=lambda w: extension(w) | {"clubId": buyer(w), "yearlySalary": eur(1)}),
             ACQUIRING.full),
        rule("contractRequestConfirm", "", at.contract_stated, request(), PERSON | ADMIN),
        rule("contractRequestDecline", "That the acquiring club stated", at.contract_stated,
             request(), EITHER.dealers | PERSON | ADMIN),
        rule("squadImport", "Into one's own club", at.start,
             given(file=File(b"name,contract end\nNew Man,2030-06-30")), ANY_CLUB.dealers),
        rule("squadImport", "With pay, contact or medical data", at.start,
             given(file=File(b"name,salary\nNew Man,EUR 5000")), ANY_CLUB.full),
        rule("releaseClauseDisclose", "", at.start, him(clubId=buyer), PERSON),
        rule("permissionGrant", "", at.start, him(clubIds=lambda w: [w.buyer.id]), OWNING.dealers),
        rule("permissionRevoke", "", at.permitted, on("id", "permission")(), OWNING.dealers),
    ],
    "Mandates and listings": [
        rule("mandatePropose", "Between him and his agent", at.start,
             him(agentId=lambda w: w.agent.id, endsOn="2028-06-30"), HIS_SIDE),
        rule("mandatePropose", "Between him and another agent", at.start,
             him(agentId=lambda w: w.other_agent.id, endsOn="2028-06-30"), PERSON | OTHER_AGENT),
        rule("mandateConfirm", "That the agent proposed", at.agent_asks, mandate(), PERSON),
        rule("mandateConfirm", "That he proposed", at.person_asks, mandate(), AGENT | POWERLESS),
        rule("mandateEnd", "", at.start, lambda w: {"id": w.agent.mandate.id}, HIS_SIDE),
        rule("listingPublish", "Under contract, before his free window", at.regulated,
             him(policy=for_league), OWNING.dealers, DEAL_TYPE_NOT_AVAILABLE=ACTS_FOR_HIM,
             **INSTRUCTED),
        rule("listingPublish", "Unattached", at.unattached, him(), ACTS_FOR_HIM, **INSTRUCTED),
        rule("listingUpdate", "His club's listing", at.club_lists, listing(policy=for_league),
             OWNING.dealers, **INSTRUCTED),
        rule("listingUpdate", "His own listing", at.he_lists, listing(note="Ring me."),
             ACTS_FOR_HIM, **INSTRUCTED),
        rule("listingWithdraw", "His club's listing", at.club_lists, listing(),
             OWNING.dealers, **INSTRUCTED),
        rule("listingWithdraw", "His own listing", at.he_lists, listing(), ACTS_FOR_HIM,
             **INSTRUCTED),
    ],
    "Needs and shortlists": [
        rule("needCreate", "", at.regulated,
             lambda w: {"name": "A striker", "criteria": in_league(w)}, ANY_CLUB.staff),
        rule("needUpdate", "The acquiring club's saved search", at.need_saved,
             need(criteria=in_league), ACQUIRING.staff),
        rule("needUpdate", "Its published need", at.need_published, need(name="A nine"),
             ACQUIRING.dealers),
        rule("needPublish", "", at.need_saved, need(deadline=DEADLINE), ACQUIRING.dealers),
        rule("needFill", "A published need", at.need_published, need(), ACQUIRING.dealers),
        rule("needWithdraw", "A saved search", at.need_saved, need(), ACQUIRING.staff),
        rule("needWithdraw", "A published need", at.need_published, need(), ACQUIRING.dealers),
        rule("needApply", "Under contract, before his free window", at.need_published,
             him(needId=lambda w: w.need), OWNING.dealers, OWNER_CONSENT_REQUIRED=ACTS_FOR_HIM,
             **INSTRUCTED),
        rule("needApply", "Unattached", at.he_may_apply, him(needId=lambda w: w.need),
             ACTS_FOR_HIM, **INSTRUCTED),
        rule("applicationWithdraw", "His club's offer", at.club_applied, application(),
             OWNING.dealers),
        rule("applicationWithdraw", "His nomination", at.he_applied, application(), ACTS_FOR_HIM,
             **INSTRUCTED),
        rule("applicationDecline", "", at.club_applied, application(), ACQUIRING.dealers),
        rule("applicationTakeUp", "His club's offer", at.club_applied,
             application(terms=part_exchange), ACQUIRING.dealers),
        rule("applicationTakeUp", "His nomination", at.he_applied, application(terms=free()),
             ACQUIRING.full),
        rule("shortlistAdd", "", at.start, him(note="Quick."), ANY_CLUB.staff),
        rule("shortlistRemove", "From the acquiring club's", at.shortlisted, him(),
             ACQUIRING.staff),
    ],
    "Around the offers": [
        rule("messageSend", "On the club leg", at.bid_sent, deal(leg="CLUB", **TEXT),
             EITHER.dealers),
        rule("messageSend", "On the personal leg", at.terms_offered, deal(leg="PERSONAL", **TEXT),
             ACQUIRING.full | HIS_SIDE),
        rule("documentAdd", "On the club leg", at.bid_sent,
             deal(leg="CLUB", name="a.pdf", file=File(b"%PDF")), EITHER.dealers),
        rule("messagesMarkRead", "On the club leg", at.asked_on_club_leg, on("entryId", "entry")(),
             EITHER.dealers),
        rule("questionAsk", "On the club leg", at.bid_sent, deal(leg="CLUB", **TEXT),
             EITHER.dealers),
        rule("questionAnswer", "The acquiring club's, on the club leg", at.asked_on_club_leg,
             question(**TEXT), OWNING.dealers, NOT_YOUR_TURN=ACQUIRING.dealers),
        rule("questionDecline", "The acquiring club's, on the personal leg",
             at.asked_on_personal_leg, question(), HIS_SIDE, NOT_YOUR_TURN=ACQUIRING.full),
        rule("followUpSend", "A bid", at.bid_sent, deal(leg="CLUB", **TEXT), ACQUIRING.dealers,
             INVALID=OWNING.dealers),
        rule("recommendationGive", "", at.terms_offered, offer(step="ACCEPT", reasons="Fair."),
             AGENT | POWERLESS),
        rule("instructionGive", "", at.terms_offered,
             deal(step="ACCEPT", offerId=lambda w: w.offer), PERSON),
        rule("offerAccept", "Personal terms, once he has instructed that", at.instructed_to_accept,
             offer(), HIS_SIDE, NOT_YOUR_TURN=ACQUIRING.full),
        rule("briefSet", "On the club leg", at.bid_sent, deal(leg="CLUB", brief=brief(5, 5)),
             EITHER.dealers),
        rule("briefSet", "On the personal leg", at.terms_offered,
             deal(leg="PERSONAL", brief=brief(5, 5)), ACQUIRING.full | ACTS_FOR_HIM, **INSTRUCTED),
        rule("listingBriefSet", "His club's listing", at.club_lists, listing(brief=brief(5, 5)),
             OWNING.dealers, **INSTRUCTED),
        rule("arbitratorSet", "", at.start, given(name="The Panel"), ADMIN),
        rule("procedurePropose", "On the club leg", at.arbitrator_on_offer,
             deal(leg="CLUB", arbitratorId=lambda w: w.arbitrator), EITHER.dealers),
        rule("procedureAgree", "The acquiring club's proposal", at.procedure_proposed,
             deal(leg="CLUB", procedureId=lambda w: w.procedure), OWNING.dealers,
             NOT_YOUR_TURN=ACQUIRING.dealers),
        rule("impasseDeclare", "On the personal leg", at.terms_offered,
             deal(leg="PERSONAL", nextStep="NOTHING", **WHY), ACQUIRING.full | ACTS_FOR_HIM,
             **INSTRUCTED),
        rule("verdictGive", "By the leg's own arbitrator", at.in_arbitration,
             deal(leg="CLUB", terms=part_exchange, reasons="Fair."), ADMIN),
        rule("verdictSend", "On the club leg", at.verdict_given, deal(leg="CLUB"), EITHER.dealers),
    ],
    "Opening a deal": [
        rule("dealOpen", "A bid in one's own name", at.start, him(terms=fee()),
             ACQUIRING.dealers | THIRD.dealers, INVALID=OWNING.dealers | HIS_SIDE),
        rule("dealOpen", "The acquiring club's bid through a listing", at.club_lists,
             him(terms=part_exchange, acquiringClubId=buyer, listingId=lambda w: w.listing),
             ACQUIRING.dealers, INVALID=OWNING.dealers | HIS_SIDE),
        rule("dealOpen", "A direct sale to the acquiring club", at.start,
             him(terms=fee(), acquiringClubId=buyer), EITHER.dealers, LINE_NOT_ALLOWED=HIS_SIDE),
        rule("dealOpen", "A free move to the acquiring club", at.unattached,
             him(terms=free(), acquiringClubId=buyer), ACQUIRING.full | ACTS_FOR_HIM, **INSTRUCTED),
        rule("dealOpen", "A renewal", at.start,
             him(terms=wages(dealType="RENEWAL"), acquiringClubId=lambda w: w.seller.id),
             OWNING.full, DEAL_TYPE_NOT_AVAILABLE=HIS_SIDE),
        rule("releaseClauseMeet", "That he has shown to the acquiring club", at.clause_shown, him(),
             ACQUIRING.full),
        rule("purchaseClauseExercise", "An option", at.loan_with_option, deal(), ACQUIRING.dealers),
        rule("purchaseClauseExercise", "An obligation", at.loan_with_obligation, deal(),
             EITHER.dealers),
    ],
    "The club leg": [
        rule("offerSend", "With no offer open", at.bid_rejected,
             deal(leg="CLUB", terms=part_exchange), EITHER.dealers),
        rule("offerResend", "A rejected bid", at.bid_rejected, offer(), EITHER.dealers),
        rule("offerCounter", "A bid", at.bid_sent, offer(terms=part_exchange),
             OWNING.dealers, NOT_YOUR_TURN=ACQUIRING.dealers),
        rule("offerMarkSeen", "A bid", at.bid_sent, offer(),
             OWNING.dealers, NOT_YOUR_TURN=ACQUIRING.dealers),
        rule("offerAccept", "A bid", at.bid_sent, offer(),
             OWNING.dealers, NOT_YOUR_TURN=ACQUIRING.dealers),
        rule("offerAccept", "A bid, with approval on", at.bid_sent_under_approval, offer(),
             OWNING.owner, APPROVAL_REQUIRED=OWNING.dealers - OWNING.owner,
             NOT_YOUR_TURN=ACQUIRING.dealers),
        rule("offerReject", "A bid", at.bid_sent, offer(**WHY),
             OWNING.dealers, NOT_YOUR_TURN=ACQUIRING.dealers),
        rule("offerRevise", "A bid", at.bid_sent, offer(terms=part_exchange), ACQUIRING.dealers),
        rule("offerWithdraw", "A bid", at.bid_sent, offer(), ACQUIRING.dealers),
        rule("draftSend", "A drafted bid", at.bid_drafted, offer(), ACQUIRING.dealers),
        rule("draftSend", "A bid that awaits approval", at.bid_awaits_approval, offer(),
             ACQUIRING.owner, APPROVAL_REQUIRED=ACQUIRING.dealers - ACQUIRING.owner),
        rule("draftReturn", "A bid that awaits approval", at.bid_awaits_approval, offer(**WHY),
             ACQUIRING.owner),
        rule("deductionsSet", "The club leg", at.terms_offered,
             deal(leg="CLUB", deductions=TAX), EITHER.dealers),
        rule("legRefer", "The club leg", at.terms_offered, deal(leg="CLUB"), EITHER.dealers),
    ],
    "The personal leg": [
        rule("offerSend", "Once the owning club has consented", at.bid_accepted,
             deal(leg="PERSONAL", terms=wages()), ACQUIRING.full | ACTS_FOR_HIM, **INSTRUCTED),
        rule("offerSend", "As a draft", at.bid_accepted,
             deal(leg="PERSONAL", terms=wages(), draft=True), ACQUIRING.full | HIS_SIDE),
        rule("offerResend", "Rejected terms", at.terms_rejected, offer(),
             ACQUIRING.full | ACTS_FOR_HIM, **INSTRUCTED),
        rule("offerCounter", "The club's offer", at.terms_offered, offer(terms=wages(2_000_000)),
             ACTS_FOR_HIM, NOT_YOUR_TURN=ACQUIRING.full, **INSTRUCTED),
        rule("offerMarkSeen", "The club's offer", at.terms_offered, offer(),
             HIS_SIDE, NOT_YOUR_TURN=ACQUIRING.full),
        rule("offerAccept", "The club's offer", at.terms_offered, offer(),
             ACTS_FOR_HIM, NOT_YOUR_TURN=ACQUIRING.full, **INSTRUCTED),
        rule("offerAccept", "His counter", at.terms_countered, offer(),
             ACQUIRING.full, NOT_YOUR_TURN=HIS_SIDE),
        rule("offerReject", "The club's offer", at.terms_offered, offer(**WHY),
             ACTS_FOR_HIM, NOT_YOUR_TURN=ACQUIRING.full, **INSTRUCTED),
        rule("offerRevise", "The club's offer", at.terms_offered, offer(terms=wages(2_000_000)),
             ACQUIRING.full),
        rule("offerWithdraw", "His counter", at.terms_countered, offer(), ACTS_FOR_HIM,
             **INSTRUCTED),
        rule("draftSend", "His side's draft", at.terms_drafted, offer(), ACTS_FOR_HIM,
             **INSTRUCTED),
        rule("deductionsSet", "The personal leg", at.terms_offered,
             deal(leg="PERSONAL", deductions=TAX), ACQUIRING.full | HIS_SIDE),
        rule("legRefer", "The personal leg", at.terms_offered, deal(leg="PERSONAL"),
             ACQUIRING.full | ACTS_FOR_HIM, **INSTRUCTED),
    ],
    "Consenting, disclosing and withdrawing": [
        rule("consentGive", "The owning club's gate", at.bid_sent, deal(gate="OWNING_CLUB"),
             OWNING.dealers),
        rule("consentGive", "His gate", at.terms_accepted,
             deal(gate="PROFESSIONAL", offerId=lambda w: w.offer), ACTS_FOR_HIM),
        rule("consentRefuse", "The owning club's gate", at.bid_sent,
             deal(gate="OWNING_CLUB", **WHY), OWNING.dealers),
        rule("consentRefuse", "His gate", at.bid_sent, deal(gate="PROFESSIONAL", **WHY),
             ACTS_FOR_HIM, **INSTRUCTED),
        rule("consentRefuse", "His gate, before the deal has reached him", at.direct_bid_sent,
             deal(gate="PROFESSIONAL", **WHY), NOBODY),
        rule("disclosureSet", "His contract dates or value", at.bid_sent,
             deal(dataType="CONTRACT", disclosed=True), OWNING.dealers),
        rule("disclosureSet", "His salary, contact or medical data", at.bid_sent,
             deal(dataType="SALARY", disclosed=True), OWNING.full),
        rule("disclosureSet", "While he is unattached", at.free_move_offered,
             deal(dataType="MEDICAL", disclosed=True), ACTS_FOR_HIM, **INSTRUCTED),
        rule("dealWithdraw", "A deal that a club opened", at.bid_sent, deal(**WHY), EITHER.dealers),
        rule("dealWithdraw", "A free move that he opened", at.he_approaches, deal(**WHY),
             ACQUIRING.dealers | ACTS_FOR_HIM, **INSTRUCTED),
    ],
    "After agreement": [
        rule("dealSign", "", at.agreed, deal(), ACQUIRING.full | PERSON),
        rule("dealRegister", "", at.signed, deal(), ACQUIRING.full),
        rule("cancellationPropose", "", at.agreed, deal(**WHY),
             EITHER.dealers | ACTS_FOR_HIM, **INSTRUCTED),
        rule("cancellationConfirm", "That the acquiring club proposed", at.cancellation_proposed,
             deal(), OWNING.dealers | ACTS_FOR_HIM, INVALID=ACQUIRING.dealers, **INSTRUCTED),
        rule("cancellationDecline", "", at.cancellation_proposed, deal(),
             EITHER.dealers | ACTS_FOR_HIM, **INSTRUCTED),
        rule("loanEnd", "", at.loan_with_option, deal(), EITHER.dealers),
    ],
    "Milestones and conditions": [
        rule("milestoneAdd", "On the club leg", at.agreed, deal(leg="CLUB", title="Visa", **PLAN),
             EITHER.dealers),
        rule("milestoneAdd", "A condition on the personal leg", at.agreed,
             deal(leg="PERSONAL", title="Visa", isCondition=True, **PLAN),
             ACQUIRING.full | ACTS_FOR_HIM, **INSTRUCTED),
        rule("milestoneAccept", "A condition that the acquiring club proposed to the other",
             at.condition_proposed, milestone(), OWNING.dealers, NOT_YOUR_TURN=ACQUIRING.dealers),
        rule("milestoneRemove", "The same", at.condition_proposed, milestone(), EITHER.dealers),
        rule("milestonePlan", "On the club leg", at.medical_due, milestone(**PLAN), EITHER.dealers),
        rule("milestoneMeet", "A condition of the club leg", at.medical_due, milestone(),
             EITHER.dealers),
        rule("milestoneFail", "A condition of the personal leg", at.visa_due, milestone(**WHY),
             ACQUIRING.full | ACTS_FOR_HIM, **INSTRUCTED),
        rule("milestoneFail", "As the acquiring club has reported, on a referred club leg",
             at.medical_disputed, milestone(**WHY), OWNING.dealers | ADMIN,
             INVALID=ACQUIRING.dealers),
    ],
    "Payments and reviews": [
        rule("paymentMark", "A fee", at.fee_due, payment(), ACQUIRING.dealers,
             NOT_YOUR_TURN=OWNING.dealers),
        rule("paymentConfirm", "A fee", at.fee_marked, payment(), OWNING.dealers,
             NOT_YOUR_TURN=ACQUIRING.dealers),
        rule("paymentDispute", "A fee", at.fee_marked, payment(**WHY), EITHER.dealers),
        rule("addOnClaim", "On the club leg", at.fee_due, deal(leg="CLUB", lineIndex=1),
             OWNING.dealers),
        rule("addOnClaim", "On the personal leg", at.fee_due, deal(leg="PERSONAL", lineIndex=1),
             ACTS_FOR_HIM, **INSTRUCTED),
        rule("addOnConfirm", "His claim", at.bonus_claimed, payment(), ACQUIRING.full,
             NOT_YOUR_TURN=ACTS_FOR_HIM, **INSTRUCTED),
        rule("addOnDecline", "His claim", at.bonus_claimed, payment(**WHY),
             ACQUIRING.full | ACTS_FOR_HIM, **INSTRUCTED),
        rule("reviewCreate", "Of the acquiring club", at.registered,
             deal(subject="ACQUIRING_CLUB", rating=4), OWNING.full | HIS_SIDE,
             INVALID=ACQUIRING.full),
    ],
    "Templates and agents' profiles": [
        rule("templateCreate", "For the club leg", at.start, given(name="Bid", terms=fee()),
             ANY_CLUB.dealers),
        rule("templateCreate", "For the personal leg", at.start, given(name="Pay", terms=wages()),
             ANY_CLUB.full),
        rule("templateCreate", "Naming a player", at.start,
             lambda w: {"name": "Swap", "terms": part_exchange(w)}, NOBODY,
             INVALID=ANY_CLUB.dealers),
        rule("templateUpdate", "The acquiring club's, for the club leg", at.bid_saved,
             template(name="Bid"), ACQUIRING.dealers),
        rule("templateUpdate", "Naming a player", at.bid_saved, template(terms=part_exchange),
             NOBODY, INVALID=ACQUIRING.dealers),
        rule("templateDelete", "The acquiring club's, for the personal leg", at.wages_saved,
             template(), ACQUIRING.full),
        rule("agentProfileUpdate", "His own", at.start, given(availability="BUSY"),
             AGENT | POWERLESS | OTHER_AGENT),
    ],
}
# fmt: on
RULES = [each for section in SECTIONS.values() for each in section]
