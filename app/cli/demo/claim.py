"""A claim for the admin to verify. Confirming it takes the token from the demo's own email."""

import asyncio
import re
import secrets
from email import message_from_bytes, policy
from pathlib import Path

from app.cli.demo import fiction
from app.cli.demo.client import Seat

_ADDRESS = "claimant@example.test"
_MAIL_SECONDS = 60


async def file_claim(caller: Seat, maildir: Path) -> None:
    agent = {"name": fiction.CLAIMANT, "licenceNumber": "2024-0417"}
    evidence = "The federation's list of agents has my office's number."
    await caller.run("SignUp", email=_ADDRESS, claim={"agent": agent}, evidence=evidence)
    async with asyncio.timeout(_MAIL_SECONDS):
        while not (token := _mailed_token(maildir)):
            await asyncio.sleep(0.05)
    await caller.run("ConfirmSignUp", token=token, password=secrets.token_urlsafe())


def _mailed_token(maildir: Path) -> str | None:
    for file in maildir.glob("new/*"):
        mail = message_from_bytes(file.read_bytes(), policy=policy.default)
        body = mail.get_body(("plain",))
        if body and (link := re.search(r"#/sign-up\?token=(\S+)", body.get_content())):
            return link[1]
    return None
