"""The day's count of requests to the LLM, which holds across restarts and processes."""

from datetime import date

from core.store.database import Database


async def count_request(database: Database, day: date, limit: int) -> bool:
    """Counts one more, unless the day has had its `limit`."""
    async with database.transaction() as connection:
        await connection.execute("DELETE FROM llm_requests WHERE day != ?", [day.isoformat()])
        await connection.execute("INSERT OR IGNORE INTO llm_requests VALUES (?, 0)", [day.isoformat()])
        counted = await connection.execute("UPDATE llm_requests SET count = count + 1 WHERE count < ?", [limit])
        return counted.rowcount > 0
