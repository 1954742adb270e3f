"""Where the demo keeps its league: never where a market is, or is expected to be."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from app.cli.demo.printing import say
from app.db.embedded.cluster import Cluster
from app.errors import OperatorError
from app.settings import default_data_dir, load_settings


@contextmanager
def demo_folder(asked: Path | None) -> Iterator[Path]:
    """The folder that was asked for if it is free, else a temporary one."""
    if asked and _claim(asked):
        say(f"The demo's league is made in {asked}, and stays there.")
        yield asked
        return
    if asked:
        say(f"{asked} is not empty, or is where `mercato serve` keeps a market: it is left alone.")
    with TemporaryDirectory(prefix="mercato-demo-") as folder:
        say(f"The demo's league is made in {folder}, and removed when you stop.")
        yield Path(folder)


def _claim(folder: Path) -> bool:
    if folder.resolve() in (default_data_dir().resolve(), load_settings().data_dir.resolve()):
        return False
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if any(folder.iterdir()):
            return False
        # Of two demos that start together, only one can make this.
        Cluster(folder).home.mkdir(mode=0o700)
    except FileExistsError:
        return False
    except OSError as error:
        raise OperatorError(f"Cannot use the data directory {folder}: {error.strerror}.") from error
    return True
