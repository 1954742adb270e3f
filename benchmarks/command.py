"""How a benchmark that starts servers runs as a command."""

import signal
import sys
from collections.abc import Callable

from app.errors import OperatorError
from benchmarks.answers import WrongAnswer


def run_command(
    main: Callable[[], None], *, if_wrong: str = "Wrong answer, so nothing is reported"
) -> None:
    # SIGTERM unwinds as Ctrl-C does, so that the server and the database are stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        main()
    except OperatorError as error:
        sys.exit(str(error))
    except WrongAnswer as wrong:
        sys.exit(f"{if_wrong}: {wrong}")
