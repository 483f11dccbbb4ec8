"""Every matchmaker, registered once."""

from collections.abc import Callable
from typing import Any, NamedTuple

from eloworld.engine.audits.match import MatchAudit
from eloworld.engine.audits.queue import QueueAudit
from eloworld.engine.audits.schedule import ScheduleAudit
from eloworld.engine.audits.walk import WalkAudit
from eloworld.engine.matchmakers.base import Matchmaker
from eloworld.engine.matchmakers.queue import DuelQueue
from eloworld.engine.matchmakers.schedule import Schedule
from eloworld.engine.matchmakers.team_queue import TeamQueue
from eloworld.engine.matchmakers.walk import Walk
from eloworld.engine.world import World
from eloworld.scenario.matchmaking import Matchmaking, QueueSettings, ScheduleSettings, WalkSettings
from eloworld.scenario.rules import Rules


class MatchmakerKind(NamedTuple):
    make: Callable[[World, Any], Matchmaker]  # it is given its settings too
    audit: type[MatchAudit]


def _queue(world: World, settings: QueueSettings) -> Matchmaker:
    return (DuelQueue if world.scenario.match.is_duel else TeamQueue)(world, settings)


MATCHMAKERS: dict[type[Matchmaking], MatchmakerKind] = {
    WalkSettings: MatchmakerKind(Walk, WalkAudit),
    QueueSettings: MatchmakerKind(_queue, QueueAudit),
    ScheduleSettings: MatchmakerKind(Schedule, ScheduleAudit),
}


def kind_of(rules: Rules) -> MatchmakerKind:
    return MATCHMAKERS[type(rules.matchmaking)]
