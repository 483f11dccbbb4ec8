"""Keyframes as stored: fixed-width little-endian records, one for each agent."""

import struct
from typing import Any

import sqlalchemy as sa

from eloworld.engine.records import Keyframe

AGENT = struct.Struct("<qiidId")  # id, x, y, rating, games, skill


def pack(frame: Keyframe) -> dict[str, Any]:
    columns = frame.ids, frame.xs, frame.ys, frame.ratings, frame.games, frame.skills
    return {
        "time": frame.time,
        "seq": frame.seq,
        "last_agent_id": frame.last_agent_id,
        "agents": b"".join(map(AGENT.pack, *columns)),
        "item_returns": struct.pack(f"<{len(frame.item_returns)}d", *frame.item_returns),
    }


def unpack(row: sa.Row[*tuple[Any, ...]]) -> Keyframe:
    columns = [list(column) for column in zip(*AGENT.iter_unpack(row.agents), strict=True)]
    ids, xs, ys, ratings, games, skills = columns or [[] for _ in range(6)]
    returns = [time for (time,) in struct.iter_unpack("<d", row.item_returns)]
    return Keyframe(
        row.time, row.seq, row.last_agent_id, ids, xs, ys, ratings, games, skills, returns
    )
