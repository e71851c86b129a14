import pytest

from bot.cli.options import stored
from bot.config import Settings


@pytest.fixture
async def store():
    async with stored(Settings()) as opened:
        yield opened
