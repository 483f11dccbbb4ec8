"""Dates as files write them. All become datetimes without a zone, in UTC if they had one."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import islice

from eloworld.errors import InputError
from eloworld.files.cells import BLANKS, tidy
from eloworld.imports.columns.times import (
    CLOCK,
    FURTHEST_ZONE,
    RANGE_END,
    days_to_the_second,
    may_be_range,
    time_of_day,
)
from eloworld.imports.memo import Memo
from eloworld.option_names import option

UNIX_EPOCH = datetime(1970, 1, 1)
SERIAL_EPOCH = datetime(1899, 12, 30)  # of a spreadsheet's days
LAST_SHORT_YEAR = 2049  # 50 is 1950
MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
SAMPLE = 1_000  # cells that settle a doubtful form
LONGEST_DATE = 100
_CLOCK = re.compile(f"(?:t|,? ){CLOCK}{RANGE_END}$")
_STAMP = re.compile(r"((?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01]))(\d{1,6})(?:\.0+)?")
_SERIAL = re.compile(r"[1-6]\d{4}(?:[.,]\d+)?")  # 1927 to 2091
_WEEKDAY = re.compile(r"^\(?(mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,)]* ")
_YEAR_FIRST = re.compile(r"(\d{4})[-./]([\d?]{1,2})(?:[-./]([\d?]{1,2}))?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:\.0+)?")
_YEAR_LAST = re.compile(r"(\d\d?)([-./]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_NAMED_MONTH = (
    re.compile(r"(?P<day>\d\d?)(st|nd|rd|th|\.)?[ -](?P<month>[a-z]{3,})[.,]?[ -](?P<year>\d+)"),
    re.compile(r"(?P<month>[a-z]{3,})\.? (?P<day>\d\d?)(st|nd|rd|th)?,? (?P<year>\d{4})"),
)
_ORDER_ONLY = re.compile(r"%(d[-./]%m|m[-./]%d)[-./]%[yY]( %H:%M(:%S)?)?")


class UnclearDatesError(ValueError):
    """The fault is the whole column's, and not one row's."""


def _format(date_format: str) -> str:
    return option("date_format", date_format)


def check_date_format(date_format: str) -> None:
    with suppress(ValueError, re.error):
        sample = datetime(2001, 2, 3, tzinfo=UTC)
        if datetime.strptime(sample.strftime(date_format), date_format).year == sample.year:
            return
    raise InputError(
        f"{_format(date_format)} is not a format with a year, such as %d/%m/%Y or %Y%m%d"
    )


def looks_like_date(text: str, title: str) -> bool:
    if _SERIAL.fullmatch(text.strip()):  # only its title tells it from any other number
        return bool(re.search("dat|fecha|when", title.lower()))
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
        is_usually_day_first: bool | None = None,
    ) -> None:
        super().__init__(self._parse)
        self._is_strict, self._is_usually_day_first = is_strict, is_usually_day_first
        self.partial: str | None = None  # the first with no day
        self.has_whole_dates = False
        # Whether the form left the century to be guessed, as Unix time and short years do.
        self.has_guessed = "%y" in (date_format or "")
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
                if text[:10].isdigit() and text[10:11] in "." and not self._are_stamps:
                    self.has_guessed = True
                    return _from_unix(text)
                if text[4] == "-" and text[10:11] in ("T", " ") and text[16:17] != "-":
                    moment = datetime.fromisoformat(text.removesuffix("Z"))
                    self.has_whole_dates = True
                    if moment.tzinfo is None:
                        return moment
                    if abs(moment.utcoffset() or timedelta()) <= timedelta(
                        hours=FURTHEST_ZONE["+"]
                    ):
                        return _in_utc(moment)
            except (ValueError, OverflowError):
                pass
        try:
            return super().__missing__(text)
        except OverflowError:
            raise ValueError(f"'{text:.40}' is not a date") from None

    def _parse(self, cell: str) -> datetime | None:
        text = tidy(cell).lstrip("'")[:LONGEST_DATE]
        if text.lower() in BLANKS or text.lower() in ("nan", "nat") or "?" in text[:4]:
            return None
        if self._format is not None:
            with suppress(ValueError):
                return _in_utc(datetime.strptime(text, self._format))
            # A workbook's own dates come as 2024-03-15, however they are shown.
            if self._is_strict and (self._format.startswith("%Y") or not _YEAR_FIRST.match(text)):
                raise ValueError(f"'{text:.40}' does not fit {_format(self._format)}")
        day, clock = _split(text)
        if (parts := self._year_month_day(day)) is None:
            return self._from_number(text)
        if not parts[0]:
            return None
        if (found := _YEAR_FIRST.fullmatch(day)) and not (found[3] or "").strip("0?"):
            self.partial = self.partial or cell
        else:
            self.has_whole_dates = True
        is_range = clock is not None and may_be_range(clock) and self._are_ranges
        try:
            return datetime(*parts) + (
                time_of_day(clock, is_range=is_range) if clock else timedelta()
            )
        except ValueError:
            order = {True: "day", False: "month", None: None}[self.is_day_first]
            reason = f", in a file whose dates have the {order} first" if order else ""
            raise ValueError(f"'{text:.40}' is not a date{reason}") from None

    @cached_property
    def _sample(self) -> list[str]:
        cells = (tidy(cell).lstrip("'")[:LONGEST_DATE] for cell in islice(self._column(), SAMPLE))
        return [cell for cell in cells if cell.lower() not in BLANKS]

    @cached_property
    def _are_stamps(self) -> bool:
        """Whether 2024031514 is an hour of 15 March 2024, and not Unix time."""
        return 2 * sum(bool(_STAMP.fullmatch(cell)) for cell in self._sample) > len(self._sample)

    @cached_property
    def _are_ranges(self) -> bool:
        """Whether 09:00-11:00 is two hours, and not a time with its zone."""
        clocks = [clock for cell in self._sample if (clock := _split(cell)[1])]
        spans = [(int(c["hours"]), int(c["zone"]), c[0]) for c in clocks if may_be_range(c)]
        if any(end > FURTHEST_ZONE["-"] or text[-5] == "-" for _, end, text in spans):
            return True
        if spans and all(start < end and text[0] != "t" for start, end, text in spans):
            raise UnclearDatesError(
                f"'{spans[0][2].strip()}' could be a range of times, or a time and its zone; keep "
                f"only the start, or give the form, as in {_format('%Y-%m-%d %H:%M%z')}"
            )
        return False

    @cached_property
    def _may_begin_with_years(self) -> bool:
        """In 24/03/15, 24/03/22 and so on, a year changes less often than a day."""
        dates = list(filter(None, (_YEAR_LAST.fullmatch(_split(cell)[0]) for cell in self._sample)))
        starts, ends = ({int(found[part]) for found in dates} for part in (1, 4))
        are_days = all(int(found[3]) <= 12 and 1 <= int(found[4]) <= 31 for found in dates)
        return are_days and len(ends) > 2 * len(starts)

    def _from_number(self, text: str) -> datetime:
        if _SERIAL.fullmatch(text):
            self.has_guessed = self.has_whole_dates = True
            return SERIAL_EPOCH + days_to_the_second(text)
        stamp = _STAMP.fullmatch(text)
        if stamp is None or not self._are_stamps:
            self.has_guessed = True
            return _from_unix(text)
        with suppress(ValueError):
            if len(stamp[2]) % 2 == 0:
                return datetime.strptime(stamp[1] + stamp[2].ljust(6, "0"), "%Y%m%d%H%M%S")
        raise ValueError(f"'{text}' begins like a date, but does not end in a time of day")

    def _year_month_day(self, text: str) -> tuple[int, int, int] | None:
        if found := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
            year, month, day = (int(part) if part.isdigit() else 0 for part in found.groups(""))
            return year, month or 1, day or 1
        if found := _YEAR_LAST.fullmatch(text):
            one, mark, other, short = int(found[1]), found[2], int(found[3]), len(found[4]) == 2
            if short and not self._is_given and (mark == "-" or self._may_begin_with_years):
                forms = (mark.join(f"%{code}" for code in codes) for codes in ("ymd", "dmy", "mdy"))
                raise UnclearDatesError(
                    f"'{text}' could begin or end with its year; "
                    f"add {' or '.join(map(_format, forms))}"
                )
            self.has_guessed |= short
            if one != other and self.is_day_first is None:
                self.is_day_first = self._find_order(text, mark, "%y" if short else "%Y")
            month, day = (other, one) if self.is_day_first else (one, other)
            return _full_year(found[4]), month, day
        for found in filter(None, (form.fullmatch(text) for form in _NAMED_MONTH)):
            for month, name in enumerate(MONTHS, 1):
                if name.startswith(found["month"]) and len(found["year"]) in (2, 4):
                    self.has_guessed |= len(found["year"]) == 2
                    return _full_year(found["year"]), month, int(found["day"])
        return None

    def _find_order(self, example: str, mark: str, year: str) -> bool:
        for text in self._column():
            found = _YEAR_LAST.fullmatch(_split(tidy(text))[0])
            if found and (int(found[1]) > 12) != (int(found[3]) > 12):
                return int(found[1]) > 12
        if self._is_usually_day_first is not None:
            return self._is_usually_day_first
        day_first, month_first = (mark.join((*two, year)) for two in (("%d", "%m"), ("%m", "%d")))
        raise UnclearDatesError(
            f"'{example}' could have the day or the month first, and no date in the file settles "
            f"it; add {_format(day_first)} or {_format(month_first)}"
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


def _from_unix(text: str) -> datetime:
    """Seconds from 1973 on, or milliseconds from 2001 on: other numbers may be anything."""
    try:
        number = float(text)
    except ValueError:
        number = 0
    seconds = number / 1000 if number >= 1e12 else number
    if not 1e8 <= seconds < 4e9:
        raise ValueError(
            f"'{text:.40}' is not a date of a usual form; give its form, as in {_format('%Y')}"
        )
    return UNIX_EPOCH + timedelta(0, seconds)
