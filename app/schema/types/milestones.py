"""Milestones, and what the sides report of them."""

from datetime import date, datetime

from strawberry import ID

from app.domain.milestones import MilestoneState
from app.domain.negotiation.fulfilling import MilestoneAction
from app.domain.words import Leg, Side
from app.schema.fields import batched, output, plain
from app.services.reads import milestones


@output
class MilestoneReport:
    """A side's latest word on how a milestone turned out."""

    by: Side | None = plain("Whose. Null for an admin.")
    outcome: MilestoneState = plain("MET or FAILED.")
    note: str | None = plain("The note or the reason.")
    at: datetime = plain("When.")


@output
class Milestone:
    """Something to be done after agreement. It follows its leg."""

    id: ID = plain("Its id.")
    leg: Leg = plain("Its leg.")
    title: str = plain("What is to be done.")
    is_condition: bool = plain(
        "Whether it must be met before registration, and failing it ends the deal."
    )
    due_on: date = plain("When it should be done. Nothing happens by itself on that day.")
    responsible: Side = plain("Who sees to it.")
    added_by: Side | None = plain("Null for a condition of the accepted terms.")
    state: MilestoneState = plain("Where it stands.")
    reports: list[MilestoneReport] = plain("Oldest first.")
    actions: list[MilestoneAction] = batched("What you can do now.", milestones.actions)
