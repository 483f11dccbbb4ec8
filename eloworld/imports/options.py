"""What a user may say about how files of games are read."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field

from eloworld.errors import InputError
from eloworld.imports.columns.dates import check_date_format
from eloworld.imports.columns.roles import RoleChoices, check_choices
from eloworld.option_names import option


@dataclass(frozen=True, kw_only=True)
class UsualChoices:
    """Those of the import that files are added to. Each holds only where it fits."""

    columns: RoleChoices = field(default_factory=dict)
    sheets: Sequence[str] = ()
    is_day_first: bool | None = None


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    columns: RoleChoices = field(default_factory=dict)
    date_format: str | None = None
    encoding: str | None = None
    team_separator: str | None = None
    sheets: Sequence[str] = ()
    skip_bad_rows: bool = False
    keep_repeats: bool = False
    blank_is_draw: bool = False
    earlier: UsualChoices = UsualChoices()

    def check(self) -> None:
        check_choices(self.columns)
        if self.date_format is not None:
            check_date_format(self.date_format)
        if self.team_separator == "":
            raise InputError(f"{option('team_separator', '')} needs a mark, such as + or /")
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)
        except (LookupError, ValueError):
            raise InputError(
                f"{option('encoding', f'{self.encoding:.40}')}: there is no such encoding; "
                "usual ones are cp1252, latin-1 and utf-16"
            ) from None
