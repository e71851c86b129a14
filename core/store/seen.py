"""Looking up the messages that a group has taken in, from any source."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from core.chat.identity import SAME_MOMENT_SECONDS, Fingerprint
from core.store.database import Database
from core.store.saving import Statement

# Between an imported message's own id and the number of its import.
SCOPE = "@"

_LOOK_ALIKE = f"""
WITH asked AS MATERIALIZED (
    SELECT key, json_extract(value, '$[0]') AS own, json_extract(value, '$[1]') AS sent,
        json_extract(value, '$[2]') AS said
    FROM json_each(?3)
)
SELECT key, seen.* FROM asked CROSS JOIN seen INDEXED BY seen_by_time WHERE group_id = ?1 AND source != ?2
    AND time BETWEEN sent - {SAME_MOMENT_SECONDS} AND sent + {SAME_MOMENT_SECONDS} AND text = said
UNION SELECT key, seen.* FROM asked CROSS JOIN seen WHERE group_id = ?1 AND source != ?2 AND id = own
UNION SELECT key, seen.* FROM asked CROSS JOIN seen WHERE group_id = ?1 AND source != ?2
    AND id BETWEEN own || '{SCOPE}0' AND own || '{SCOPE}:'
"""


@dataclass(frozen=True, slots=True)
class Seen:
    id: str
    # As its source numbered it.
    own_id: str
    fingerprint: Fingerprint


async def look_alikes(
    database: Database, group_id: str, source: str, messages: Sequence[tuple[str, Fingerprint]]
) -> list[list[Seen]]:
    """For each own id and fingerprint, other sources' messages with that id, or with that text at about that time."""
    asked = json.dumps([(own_id, fingerprint.time, fingerprint.text) for own_id, fingerprint in messages])
    found: list[list[Seen]] = [[] for _ in messages]
    for row in await database.rows(_LOOK_ALIKE, group_id, source, asked):
        fingerprint = Fingerprint(row["time"], row["text"], row["member"], row["sender"])
        found[row["key"]].append(Seen(row["id"], row["id"].removesuffix(SCOPE + row["source"]), fingerprint))
    return found


def unseeing(group_id: str, source: str) -> list[Statement]:
    """So that an undone import can be made again."""
    return [("DELETE FROM seen WHERE group_id = ? AND source = ?", [(group_id, source)])]
