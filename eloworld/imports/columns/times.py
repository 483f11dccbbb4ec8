"""Times of day, after a date or in a column of their own."""

import re
from collections.abc import Iterable
from datetime import timedelta

# Of text in lower case. What follows a minus may be a zone, or the end of a range of times.
CLOCK = (
    r"(?P<hours>\d\d?):(?P<minutes>\d\d)(?::(?P<seconds>\d\d(?:\.\d+)?))?"
    r"(?: ?(?P<half>[ap])(?:\.?m\.?)?(?![a-z]))?"
    r" ?(?P<utc>z|utc|gmt)?(?:(?P<sign>[+-])(?P<zone>\d\d?)(?P<colon>:)?(?P<zone_minutes>\d\d)?)?"
)
RANGE_END = r"(?: ?(?:[-–—]|to) ?\d\d?:\d\d(?::\d\d)? ?(?P<end_half>[ap])?m?)?"
FURTHEST_ZONE = {"+": 14, "-": 12}  # hours
_OWN_CELL = re.compile(CLOCK + RANGE_END + r"(?: ?[a-z]{1,5})?(?: ?\(.*\))?")
_OTHER_FORMS = re.compile(r"^(\d\d?)(?:[.h]?(\d\d)(?!\d)|h?$|(?= ?[ap]m))")


def may_be_range(clock: re.Match[str]) -> bool:
    """As 09:00-11:00 is, which ISO 8601 reads as nine o'clock in a zone of -11 hours."""
    return bool(clock["sign"] == "-" and clock["colon"] and not (clock["seconds"] or clock["utc"]))


def time_of_day(clock: re.Match[str], *, is_range: bool) -> timedelta:
    """In UTC if it has a zone. Of a range, the start."""
    hours, minutes = int(clock["hours"]), int(clock["minutes"])
    seconds = float(clock["seconds"] or 0)
    if hours > 24 or minutes > 59 or seconds > 60:
        raise ValueError("not a time of day")
    if half := clock["half"] or clock["end_half"]:
        hours = hours % 12 + 12 * (half == "p")
    if clock["sign"] and not (is_range and may_be_range(clock)):
        if int(clock["zone"]) > FURTHEST_ZONE[clock["sign"]]:
            raise ValueError("not a zone")
        offset = 60 * int(clock["zone"]) + int(clock["zone_minutes"] or 0)
        minutes -= offset if clock["sign"] == "+" else -offset
    return timedelta(hours=hours, minutes=minutes, seconds=seconds)


def are_shares_of_days(cells: Iterable[str]) -> bool:
    """As a spreadsheet holds times. With only two decimals, 0.30 may be half past midnight."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    are_shares = all(re.fullmatch(r"0([.,]\d+)?", cell) for cell in filled)
    return are_shares and any(len(cell) not in (len("0"), len("0.30")) for cell in filled)


def days_to_the_second(text: str) -> timedelta:
    days = float(text.replace(",", "."))
    if not 0 <= days < 100_000:
        raise ValueError(f"'{text:.40}' is not a number of days")
    return timedelta(seconds=round(days * 24 * 60 * 60))


def parse_time(cell: str) -> timedelta | None:
    """A cell with no digit, such as TBD, gives no time."""
    text = " ".join(cell.lower().split()).lstrip("'")
    if not any(map(str.isdigit, text)):
        return None
    text = _OTHER_FORMS.sub(lambda found: f"{found[1]}:{found[2] or '00'}", text)
    try:
        if clock := _OWN_CELL.fullmatch(text):
            return time_of_day(clock, is_range=True)
    except ValueError:
        pass
    raise ValueError(f"'{cell:.40}' is not a time of day")
