"""Dates as files write them. All become datetimes without a zone, in UTC if they had one."""

import re
import shlex
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from eloworld.errors import InputError
from eloworld.files.cells import BLANKS, tidy
from eloworld.imports.memo import Memo

UNIX_EPOCH = datetime(1970, 1, 1)
LAST_SHORT_YEAR = 2049  # 50 is 1950
MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_CLOCK = re.compile(
    r"(?:t|,? )(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?(?:z|utc|gmt)?"
    r"(?:([+-])(\d\d):?(\d\d)?)?$"
)
_WEEKDAY = re.compile(r"^\(?(mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,)]* ")
_YEAR_FIRST = re.compile(r"(\d{4})[-./]([\d?]{1,2})(?:[-./]([\d?]{1,2}))?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:\.0+)?")
_YEAR_LAST = re.compile(r"(\d\d?)([-./]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_NAMED_MONTH = (
    re.compile(r"(?P<day>\d\d?)(st|nd|rd|th|\.)?[ -](?P<month>[a-z]{3,})[.,]?[ -](?P<year>\d+)"),
    re.compile(r"(?P<month>[a-z]{3,})\.? (?P<day>\d\d?)(st|nd|rd|th)?,? (?P<year>\d{4})"),
)
_ORDER_ONLY = re.compile(r"%(d[-./]%m|m[-./]%d)[-./]%[yY]( %H:%M(:%S)?)?")


def check_date_format(date_format: str) -> None:
    with suppress(ValueError, re.error):
        sample = datetime(2001, 2, 3, tzinfo=UTC)
        if datetime.strptime(sample.strftime(date_format), date_format).year == sample.year:
            return
    raise InputError(
        f"--date-format: '{date_format}' is not a format with a year, such as %d/%m/%Y or %Y%m%d"
    )


def looks_like_date(text: str) -> bool:
    try:
        return DateReader("%d/%m/%Y", list)[text] is not None
    except ValueError:
        return bool(_YEAR_LAST.match(text.strip()))


class DateReader(Memo[str, datetime | None]):
    """One file's dates, by their text. `column` gives them all, to settle day or month first.

    Unless `is_strict`, a date that does not fit `date_format` may be of any usual form.
    """

    def __init__(
        self,
        date_format: str | None,
        column: Callable[[], Iterable[str]],
        *,
        is_strict: bool = True,
    ) -> None:
        super().__init__(self._parse)
        self._is_strict = is_strict
        self._column = column
        self._is_given = date_format is not None
        # Such a format only settles the order, so that 14/08/93 and 14/08/2021 can go together.
        is_order = date_format is not None and _ORDER_ONLY.fullmatch(date_format)
        self._format = None if is_order else date_format
        self.is_day_first = date_format.startswith("%d") if date_format and is_order else None

    def __missing__(self, text: str) -> datetime | None:
        # Time stamps seldom repeat, so the two usual kinds take a short way and are not kept.
        if self._format is None and len(text) >= len("1700000000"):
            try:
                if text[:10].isdigit() and text[10:11] in ".":
                    return _from_unix(text)
                if text[4] == "-" and text[10:11] in ("T", " "):
                    moment = datetime.fromisoformat(text.removesuffix("Z"))
                    return moment if moment.tzinfo is None else _in_utc(moment)
            except (ValueError, OverflowError):
                pass
        try:
            return super().__missing__(text)
        except OverflowError:
            raise ValueError(f"'{text:.40}' is not a date") from None

    def _parse(self, text: str) -> datetime | None:
        text = tidy(text).lstrip("'")
        if text.lower() in BLANKS or text.lower() in ("nan", "nat") or "?" in text[:4]:
            return None
        if self._format is not None:
            with suppress(ValueError):
                return _in_utc(datetime.strptime(text, self._format))
            if self._is_strict:
                raise ValueError(f"'{text:.40}' does not fit --date-format {self._format}")
        day, clock = _split(text)
        if (parts := self._year_month_day(day)) is None:
            return _from_unix(text)
        try:
            return datetime(*parts) + _time_of_day(clock) if parts[0] else None
        except ValueError:
            order = {True: "day", False: "month", None: None}[self.is_day_first]
            reason = f", in a file whose dates have the {order} first" if order else ""
            raise ValueError(f"'{text:.40}' is not a date{reason}") from None

    def _year_month_day(self, text: str) -> tuple[int, int, int] | None:
        if found := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
            year, month, day = (int(part) if part.isdigit() else 0 for part in found.groups(""))
            return year, month or 1, day or 1
        if found := _YEAR_LAST.fullmatch(text):
            one, mark, other, short = int(found[1]), found[2], int(found[3]), len(found[4]) == 2
            if short and mark == "-" and not self._is_given:
                raise ValueError(
                    f"'{text}' could begin or end with its year; "
                    "add --date-format %y-%m-%d, %d-%m-%y or %m-%d-%y"
                )
            if one != other and self.is_day_first is None:
                self.is_day_first = self._find_order(text, mark, "%y" if short else "%Y")
            month, day = (other, one) if self.is_day_first else (one, other)
            return _full_year(found[4]), month, day
        for found in filter(None, (form.fullmatch(text) for form in _NAMED_MONTH)):
            for month, name in enumerate(MONTHS, 1):
                if name.startswith(found["month"]) and len(found["year"]) in (2, 4):
                    return _full_year(found["year"]), month, int(found["day"])
        return None

    def _find_order(self, example: str, mark: str, year: str) -> bool:
        for text in self._column():
            found = _YEAR_LAST.fullmatch(_split(tidy(text))[0])
            if found and (int(found[1]) > 12) != (int(found[3]) > 12):
                return int(found[1]) > 12
        day_first, month_first = (mark.join((*two, year)) for two in (("%d", "%m"), ("%m", "%d")))
        raise ValueError(
            f"'{example}' could have the day or the month first, and no date in the file settles "
            f"it; add --date-format {shlex.quote(day_first)} or --date-format "
            f"{shlex.quote(month_first)}"
        )


def _in_utc(moment: datetime) -> datetime:
    return datetime.combine(moment, moment.time()) - (moment.utcoffset() or timedelta())


def _split(text: str) -> tuple[str, re.Match[str] | None]:
    text = _WEEKDAY.sub("", text.lower())
    clock = _CLOCK.search(text)
    return (text[: clock.start()] if clock else text), clock


def _full_year(digits: str) -> int:
    return (
        int(digits) if len(digits) > 2 else LAST_SHORT_YEAR - (LAST_SHORT_YEAR - int(digits)) % 100
    )


def _time_of_day(clock: re.Match[str] | None) -> timedelta:
    if clock is None:
        return timedelta()
    hours, minutes, seconds = int(clock[1]), int(clock[2]), float(clock[3] or 0)
    if hours > 24 or minutes > 59 or seconds > 60:
        raise ValueError("not a time of day")
    if clock[4]:
        hours = hours % 12 + 12 * (clock[4] == "pm")
    if clock[5]:
        minutes -= int(f"{clock[5]}1") * (60 * int(clock[6]) + int(clock[7] or 0))
    return timedelta(hours=hours, minutes=minutes, seconds=seconds)


def _from_unix(text: str) -> datetime:
    """Seconds from 1973 on, or milliseconds from 2001 on: other numbers may be anything."""
    try:
        number = float(text)
    except ValueError:
        number = 0
    seconds = number / 1000 if number >= 1e12 else number
    if not 1e8 <= seconds < 4e9:
        raise ValueError(
            f"'{text:.40}' is not a date of a usual form; give its form, as in --date-format %Y"
        )
    return UNIX_EPOCH + timedelta(0, seconds)
