"""The JSON that Lichess and chess.com export, as the tags that their PGN would have."""

from collections.abc import Callable
from typing import Any

from eloworld.imports.columns.results import DRAWN_STATUSES

Tags = dict[str, Any]
COLOURS = ("white", "black")
WON_BY = {"white": "1-0", "black": "0-1"}
DRAW, UNFINISHED = "1/2-1/2", "*"


def site_of(game: dict[str, Any]) -> Callable[[dict[str, Any]], Tags] | None:
    """What gives the tags of games like this one."""
    if "createdAt" in game and set(COLOURS) <= _object(game, "players").keys():
        return _of_lichess
    if "end_time" in game and all("result" in _object(game, colour) for colour in COLOURS):
        return _of_chess_com
    return None


def _of_lichess(game: dict[str, Any]) -> Tags:
    is_drawn = str(game.get("status")).lower() in DRAWN_STATUSES
    tags: Tags = {"Result": WON_BY.get(str(game.get("winner")), DRAW if is_drawn else UNFINISHED)}
    for colour in COLOURS:
        player = _object(_object(game, "players"), colour)
        computer = f"lichess AI level {player['aiLevel']}" if "aiLevel" in player else None
        name = _object(player, "user").get("name") or player.get("name") or computer
        tags |= {colour.title(): name or "?", f"{colour.title()}Elo": player.get("rating")}
    return tags | {"Date": game.get("createdAt"), "GameId": game.get("id")}


def _of_chess_com(game: dict[str, Any]) -> Tags:
    tags: Tags = {"Result": DRAW if _object(game, "white").get("result") else UNFINISHED}
    for colour in COLOURS:
        player = _object(game, colour)
        tags[colour.title()] = player.get("username") or "?"
        tags[f"{colour.title()}Elo"] = player.get("rating")
        if player.get("result") == "win":
            tags["Result"] = WON_BY[colour]
    when = game.get("end_time")
    return tags | {"Date": when, "GameId": game.get("url"), "Variant": game.get("rules")}


def _object(holder: dict[str, Any], key: str) -> dict[str, Any]:
    return value if isinstance(value := holder.get(key), dict) else {}
