"""What the migrations' files tell, with no need for Alembic."""

from pathlib import Path


def migrations_folder() -> Path:
    package = Path(__file__).parent.parent
    in_wheel = package / "migrations"
    return in_wheel if in_wheel.is_dir() else package.parent / "migrations"


def newest_revision() -> str:
    """Each migration's file is named for its revision."""
    return max(path.name[:4] for path in (migrations_folder() / "versions").glob("[0-9]*.py"))
