import pytest

from app.jobs.mail import deliver_mail
from tests.support.post import post_office


@pytest.fixture
async def office():
    async with post_office() as office:
        yield office


@pytest.fixture
def delivered(platform, office, tmp_path):
    """Runs the job, and gives what it brought to one address."""

    async def delivered(address):
        office.received.clear()
        await deliver_mail(platform, office.mailer(tmp_path))
        return office.messages(address)

    return delivered
