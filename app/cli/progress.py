"""Showing how far a long command has come."""

from collections.abc import Iterator
from contextlib import contextmanager

import rich.progress
from rich.console import Console

from app.progress import Progress

_LINES_PER_STEP = 4


@contextmanager
def progress_bar(console: Console) -> Iterator[Progress]:
    """Shows the current step, and leaves nothing behind."""
    display = rich.progress.Progress(
        console=console, transient=True, disable=not console.is_interactive
    )

    def report(step: str, done: int, total: int | None) -> None:
        if [task.description for task in display.tasks] != [step]:
            for task_id in display.task_ids:
                display.remove_task(task_id)
            display.add_task(step, total=total)
        display.update(display.task_ids[0], completed=done)

    with display:
        yield report


def progress_lines(console: Console) -> Progress:
    """For a log: a line for each step, and for each quarter of a long one."""
    shown = set()

    def report(step: str, done: int, total: int | None) -> None:
        mark = step, total and _LINES_PER_STEP * done // total
        if mark not in shown:
            shown.add(mark)
            console.out(f"{step}: {done:,} of {total:,}" if total else step, highlight=False)

    return report
