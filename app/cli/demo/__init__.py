"""`mercato demo`: a fictional league, set up and played through the API as any client would."""

from app.cli.demo.command import run_demo

__all__ = ["run_demo"]
