"""Milestones and conditions: adding them, and saying how they turned out."""

from dataclasses import replace
from datetime import date
from enum import auto
from uuid import UUID

from app.domain.deals import CloseReason, Deal, DealStage
from app.domain.dossier import Dossier
from app.domain.events import EventType
from app.domain.inputs import clean_name, required_text
from app.domain.limits import MAX_MILESTONES
from app.domain.milestones import Milestone, MilestoneState, Report
from app.domain.negotiation import steps
from app.domain.negotiation.participants import Participant
from app.domain.refusals import ErrorCode, Refusal, forbidden, invalid, not_found, passes
from app.domain.words import Leg, Side, Word


class MilestoneAction(Word):
    """Something that the viewer can do to a milestone now."""

    ACCEPT = auto()
    PLAN = auto()
    REMOVE = auto()
    MEET = auto()
    FAIL = auto()


def list_conditions(dossier: Dossier, deal: Deal) -> None:
    """At agreement. Each is the acquiring club's to see to, by the start date."""
    assert deal.starts_on, "personal terms are sent with both dates"
    for offer in deal.binding_offers():
        deal.milestones_become(
            offer.leg,
            (
                Milestone(
                    id=dossier.new_id(),
                    deal_id=deal.id,
                    leg=offer.leg,
                    title=condition,
                    is_condition=True,
                    due_on=deal.starts_on,
                    responsible=Side.ACQUIRING_CLUB,
                )
                for condition in offer.terms.conditions
            ),
        )


def check_conditions_met(deal: Deal) -> None:
    if any(each.blocks_registration for leg in Leg for each in deal.milestones_on(leg)):
        raise Refusal(ErrorCode.CONDITION_NOT_MET, "Every condition must be met first.")


def find(me: Participant, milestone_id: UUID) -> Milestone:
    for leg in filter(me.reads_leg, Leg):
        for milestone in me.deal.milestones_on(leg):
            if milestone.id == milestone_id:
                return milestone
    raise not_found("milestone", "milestoneId")


def _store(me: Participant, milestone: Milestone, what: EventType) -> None:
    by_id = {each.id: each for each in me.deal.milestones_on(milestone.leg)}
    me.deal.milestones_become(milestone.leg, (by_id | {milestone.id: milestone}).values())
    steps.tell_leg(me.dossier, me.deal, what, milestone.leg, me.side)


def _check_takes_part(me: Participant, leg: Leg) -> Side:
    side = me.side_on(leg)
    if me.deal.stage is not DealStage.REGISTERED:
        me.check_stage(DealStage.AGREED)
    me.check_may_answer()
    return side


def _check_state(milestone: Milestone, state: MilestoneState) -> None:
    if milestone.state is not state:
        raise invalid(f"That milestone is {milestone.state}.", "milestoneId")


def _check_responsible(leg: Leg, responsible: Side) -> None:
    if responsible not in leg.sides:
        raise invalid(f"responsible must be {' or '.join(leg.sides)}.", "responsible")


def _check_may_add_condition(me: Participant) -> None:
    me.check_may_bind()
    # Else two sides could agree on one and fail it, to cancel without the third.
    if me.deal.person_signed_at:
        raise forbidden("He has signed, so the deal takes no new condition.")


def check_add(me: Participant, leg: Leg) -> Side:
    side = _check_takes_part(me, leg)
    if all(offer.leg is not leg for offer in me.deal.binding_offers()):
        raise invalid(f"This move has no {leg.spoken} leg.", "leg")
    if len(me.deal.milestones_on(leg)) >= MAX_MILESTONES:
        raise invalid(f"A leg holds {MAX_MILESTONES} milestones at most.", "leg")
    return side


def add(
    me: Participant, leg: Leg, title: str, due_on: date, responsible: Side, is_condition: bool
) -> None:
    side = check_add(me, leg)
    if is_condition:
        _check_may_add_condition(me)
    _check_responsible(leg, responsible)
    milestone = Milestone(
        title=clean_name(title, "title"),
        id=me.dossier.new_id(),
        deal_id=me.deal.id,
        leg=leg,
        is_condition=is_condition,
        due_on=due_on,
        responsible=responsible,
        added_by=side,
        state=MilestoneState.PROPOSED if is_condition else MilestoneState.PENDING,
    )
    what = EventType.CONDITION_PROPOSED if is_condition else EventType.MILESTONE_ADDED
    _store(me, milestone, what)


def check_accept(me: Participant, milestone: Milestone) -> None:
    side = _check_takes_part(me, milestone.leg)
    _check_state(milestone, MilestoneState.PROPOSED)
    if side is milestone.added_by:
        raise Refusal(ErrorCode.NOT_YOUR_TURN, "That condition is your own proposal.")
    _check_may_add_condition(me)


def accept(me: Participant, milestone: Milestone) -> None:
    check_accept(me, milestone)
    _store(me, replace(milestone, state=MilestoneState.PENDING), EventType.MILESTONE_ADDED)


def check_plan(me: Participant, milestone: Milestone) -> None:
    _check_takes_part(me, milestone.leg)
    _check_state(milestone, MilestoneState.PENDING)


def plan(me: Participant, milestone: Milestone, due_on: date, responsible: Side) -> None:
    check_plan(me, milestone)
    _check_responsible(milestone.leg, responsible)
    planned = replace(milestone, due_on=due_on, responsible=responsible)
    _store(me, planned, EventType.MILESTONE_PLANNED)


def check_remove(me: Participant, milestone: Milestone) -> None:
    _check_takes_part(me, milestone.leg)
    if not milestone.is_condition:
        _check_state(milestone, MilestoneState.PENDING)
    elif milestone.state is not MilestoneState.PROPOSED:
        raise forbidden("An agreed condition stays. To waive it, both sides report it met.")


def remove(me: Participant, milestone: Milestone) -> None:
    check_remove(me, milestone)
    kept = [each for each in me.deal.milestones_on(milestone.leg) if each.id != milestone.id]
    me.deal.milestones_become(milestone.leg, kept)
    steps.tell_leg(me.dossier, me.deal, EventType.MILESTONE_REMOVED, milestone.leg, me.side)


def check_report(me: Participant, milestone: Milestone, outcome: MilestoneState) -> None:
    # An admin finds a milestone only on a leg that was referred to him.
    if me.side is None:
        me.check_stage(DealStage.AGREED)
        if not milestone.said_by(outcome):
            raise forbidden("An admin only upholds what a side has reported of a condition.")
    elif _check_takes_part(me, milestone.leg) not in milestone.judges:
        raise forbidden("Only the side that is responsible for it reports on this milestone.")
    _check_state(milestone, MilestoneState.PENDING)
    if milestone.is_condition:
        me.check_may_bind()
    if me.side in milestone.said_by(outcome):
        raise invalid("Your side has said so already; the other side must too.", "milestoneId")


def _report(
    me: Participant, milestone: Milestone, outcome: MilestoneState, note: str | None
) -> Milestone:
    others = (report for report in milestone.reports if report.by is not me.side)
    said = replace(milestone, reports=(*others, Report(me.side, outcome, note, me.dossier.now)))
    what = EventType.CONDITION_REPORTED
    if me.side is None or said.said_by(outcome).issuperset(said.judges):
        said, what = replace(said, state=outcome), EventType(f"MILESTONE_{outcome}")
    _store(me, said, what)
    return said


def meet(me: Participant, milestone: Milestone, note: str | None) -> None:
    check_report(me, milestone, MilestoneState.MET)
    _report(me, milestone, MilestoneState.MET, note)


def fail(me: Participant, milestone: Milestone, reason: str) -> None:
    check_report(me, milestone, MilestoneState.FAILED)
    said = _report(me, milestone, MilestoneState.FAILED, required_text(reason, "reason"))
    if said.is_condition and said.state is MilestoneState.FAILED:
        first = next(each for each in said.reports if each.outcome is MilestoneState.FAILED)
        why = CloseReason.CONDITION_FAILED
        steps.close(me.dossier, me.deal, why, note=first.note, note_leg=said.leg)


def milestone_actions(me: Participant, milestone: Milestone) -> list[MilestoneAction]:
    checks = {
        MilestoneAction.ACCEPT: lambda: check_accept(me, milestone),
        MilestoneAction.PLAN: lambda: check_plan(me, milestone),
        MilestoneAction.REMOVE: lambda: check_remove(me, milestone),
        MilestoneAction.MEET: lambda: check_report(me, milestone, MilestoneState.MET),
        MilestoneAction.FAIL: lambda: check_report(me, milestone, MilestoneState.FAILED),
    }
    return [action for action, check in checks.items() if passes(check)]
