"""Times in requests and answers. Where a run has dates, these stand in for its times."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any

from fastapi import Depends, Query
from pydantic import PlainValidator
from pydantic_core import PydanticCustomError

from eloworld.scenario.limits import MAX_TIME
from eloworld.store.runs.catalog import Run, date_of, span_of, time_of
from eloworld.web.context import NamedRun

OR_DATE = "In a run with dates, also a date such as 2018-07-16, which stands for its start."


def _parsed(given: Any) -> float | datetime:
    try:
        time = float(given)
    except ValueError:
        with suppress(ValueError):
            return datetime.fromisoformat(given)
        raise PydanticCustomError("when", "must be a time, or a date such as 2018-07-16") from None
    if not 0 <= time <= MAX_TIME:
        raise PydanticCustomError("when", f"must be from 0 to {MAX_TIME:,.0f}")
    return time


When = Annotated[Any, PlainValidator(_parsed, json_schema_input_type=float | str | None)]


def _at(
    run: NamedRun,
    at: Annotated[When, Query(description=f"By default the latest time. {OR_DATE}")] = None,
) -> float | None:
    return None if at is None else time_of(run, at)


def _start(
    run: NamedRun,
    start: Annotated[When, Query(alias="from", description=f"The range's start. {OR_DATE}")] = None,
) -> float | None:
    return span_of(run, start, None)[0]


def _start_or_zero(
    run: NamedRun,
    start: Annotated[When, Query(alias="from", description=f"The range's start. {OR_DATE}")] = 0,
) -> float:
    return _start(run, start) or 0.0


def _end(
    run: NamedRun,
    end: Annotated[When, Query(alias="to", description=f"Its end, exclusive. {OR_DATE}")] = None,
) -> float | None:
    return span_of(run, None, end)[1]


At = Annotated[float | None, Depends(_at)]
Since = Annotated[float | None, Depends(_start)]
From = Annotated[float, Depends(_start_or_zero)]
To = Annotated[float | None, Depends(_end)]


def with_date(run: Run, record: Mapping[str, Any]) -> dict[str, Any]:
    return {**record, "date": date_of(run, record["time"])} if run.epoch else dict(record)


def with_dates(run: Run, page: Mapping[str, Any]) -> dict[str, Any]:
    return {**page, "items": [with_date(run, dict(each)) for each in page["items"]]}
