"""Each format is a numbered script, then perhaps a step in Python. Both commit with the new version number."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from aiosqlite import Connection

from core.store.migrations.fingerprints import add_fingerprints

_SCRIPTS = sorted(Path(__file__).parent.glob("*.sql"))
_STEPS: dict[int, Callable[[Connection], Awaitable[None]]] = {2: add_fingerprints}

FORMAT = len(_SCRIPTS)


async def migrate_to(version: int, connection: Connection) -> None:
    for statement in _SCRIPTS[version - 1].read_text("utf-8").split(";\n"):
        await connection.execute(statement)
    if step := _STEPS.get(version):
        await step(connection)
    await connection.execute(f"PRAGMA user_version = {version}")
