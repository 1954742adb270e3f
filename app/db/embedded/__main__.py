"""The guardian's process: `python -m app.db.embedded DATA_DIR BINARIES`."""

import signal
import sys
from pathlib import Path

from app.db.embedded.cluster import Cluster
from app.db.embedded.guardian import guard
from app.errors import OperatorError

# A service manager signals every process at once, but this one must see its user out.
signal.signal(signal.SIGTERM, signal.SIG_IGN)
try:
    guard(Cluster(Path(sys.argv[1])), Path(sys.argv[2]))
except BrokenPipeError:
    sys.stdout = None  # the user was killed first, and there is nobody to flush to
except OperatorError as error:
    print(error)
except OSError as error:
    print(f"Cannot run the embedded database: {error}.")
