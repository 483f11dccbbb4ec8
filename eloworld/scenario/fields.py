"""The kinds of value that settings have, and the strict table that holds them."""

from functools import partial
from math import isfinite
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    model_validator,
)

from eloworld.errors import suggest
from eloworld.scenario.limits import (
    MAX_ACTIVITY,
    MAX_GAMES,
    MAX_OPTION_TEXT,
    MAX_RATING,
    MAX_TIME,
    MIN_ACTIVITY,
    TICK,
)
from eloworld.scenario.names import check_label, check_name
from eloworld.scenario.quantity import Quantity, parse_quantity


class SettingError(ValueError):
    """A problem with a key below the table being checked."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(problem)
        self.key = key


class UnknownKeyError(SettingError):
    pass


class Section(BaseModel):
    model_config = ConfigDict(
        strict=True, frozen=True, allow_inf_nan=False, validate_default=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, dict):
            for key in data:
                if key not in cls.model_fields:
                    raise UnknownKeyError(
                        key, f"unknown key; {suggest(str(key), cls.model_fields)}"
                    )
        return data


def _check_option(value: Any) -> Any:
    """One message, where pydantic would give that of the first type it tried."""
    is_text = isinstance(value, str) and len(value) <= MAX_OPTION_TEXT
    if not (is_text or isinstance(value, int) or (isinstance(value, float) and isfinite(value))):
        raise ValueError(
            f"must be a number, a boolean, or text of at most {MAX_OPTION_TEXT:,} characters, "
            f"not {value!r:.60}"
        )
    return value


def setting(default: Any, description: str, **constraints: Any) -> Any:
    return Field(default=default, description=description, **constraints)


def later(default: Any, description: str, **constraints: Any) -> Any:
    """A key added since the first release. Its default must keep old results."""
    return setting(default, description, json_schema_extra={"later": True}, **constraints)


def unused_later_keys(table: Any) -> dict[Any, Any]:
    """The `later` keys that are at their defaults, nested as `model_dump` excludes them."""
    if isinstance(table, dict | list):
        entries = table.items() if isinstance(table, dict) else enumerate(table)
        return {name: unused_later_keys(entry) for name, entry in entries}
    if not isinstance(table, Section):
        return {}
    return {
        name: bool(field.json_schema_extra and _is_default(getattr(table, name), field.default))
        or unused_later_keys(getattr(table, name))
        for name, field in type(table).model_fields.items()
    }


def _is_default(value: Any, default: Any) -> bool:
    if isinstance(value, Section) and default == {}:
        return not value.model_dump(exclude_defaults=True)
    return bool(_plain(value) == default)


def _between(least: float, most: float) -> PlainValidator:
    return PlainValidator(partial(parse_quantity, least=least, most=most))


def _plain(value: Any) -> Any:
    """A JSON schema also passes defaults, which are not quantities yet."""
    return value.plain() if isinstance(value, Quantity) else value


# TOML has no null, so the word stands for it.
OrNone = BeforeValidator(lambda value: None if value == "none" else value)
_PLAIN = PlainSerializer(_plain)


def _points_or_mean(value: Any) -> float | str:
    is_points = type(value) in (int, float) and abs(value) <= MAX_RATING
    if not is_points and value != "mean":
        raise ValueError(f'must be a rating or "mean", not {value!r:.60}')
    return float(value) if is_points else "mean"


POINTS_OR_MEAN = BeforeValidator(_points_or_mean)
Label = Annotated[str, AfterValidator(check_label)]
Name = Annotated[str, AfterValidator(check_name)]
Share = Annotated[float, Field(ge=0, le=1)]
Time = Annotated[float, Field(ge=0, le=MAX_TIME)]
PositiveTime = Annotated[float, Field(ge=TICK, le=MAX_TIME)]
Points = Annotated[float, Field(ge=-MAX_RATING, le=MAX_RATING)]
Gap = Annotated[float, Field(ge=0, le=MAX_RATING)]
Scale = Annotated[float, Field(ge=0.001, le=MAX_RATING)]
GameCount = Annotated[int, Field(ge=0, le=MAX_GAMES)]
Activity = Annotated[float, Field(ge=MIN_ACTIVITY, le=MAX_ACTIVITY)]
_OptionText = Annotated[str, Field(max_length=MAX_OPTION_TEXT)]  # which refuses stray surrogates
Options = dict[Label, Annotated[bool | int | float | _OptionText, BeforeValidator(_check_option)]]

DrawnShare = Annotated[Quantity, _between(0, 1), _PLAIN]
DrawnTime = Annotated[Quantity, _between(0, MAX_TIME), _PLAIN]
DrawnPositiveTime = Annotated[Quantity, _between(TICK, MAX_TIME), _PLAIN]
DrawnPoints = Annotated[Quantity, _between(-MAX_RATING, MAX_RATING), _PLAIN]
DrawnGames = Annotated[Quantity, _between(0, MAX_GAMES), _PLAIN]
DrawnCount = Annotated[Quantity, _between(1, MAX_GAMES), _PLAIN]
DrawnActivity = Annotated[Quantity, _between(MIN_ACTIVITY, MAX_ACTIVITY), _PLAIN]
DrawnSpite = Annotated[Quantity, _between(0, 1000), _PLAIN]
