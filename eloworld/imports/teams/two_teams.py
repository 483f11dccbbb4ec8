"""Games from a file that has both teams in each row."""

from collections.abc import Iterator

from eloworld.files.tables import BadRowError
from eloworld.imports.columns.seats import SEATS
from eloworld.imports.game_file import GameFile
from eloworld.imports.played_game import GivenSide
from eloworld.imports.tally import ImportTally
from eloworld.imports.teams.sides import MemberReader, SeatedRow
from eloworld.imports.unplayed import UnplayedRows, why_no_game


def games_of_two_teams(file: GameFile, tally: ImportTally) -> Iterator[SeatedRow]:
    layout, unplayed, reader = file.layout, UnplayedRows(file, tally), MemberReader(file, tally)
    columns = [(layout.columns_of(seat), layout.columns_of(f"{seat}_rating")) for seat in SEATS]
    last_game, has_draws = None, False
    for line, cells in file.sheet.rows(file.wanted, tally.add_bad_row):
        try:
            if not file.sheet.holds_data(line, cells):
                continue
            cells = unplayed.padded(line, cells)
            file.further.check(line, cells)
            if (points := file.outcomes.points(line, cells)) is None:
                unplayed.add(line, cells)
                continue
            if reason := why_no_game(file, [cells[at] for names, _ in columns for at in names]):
                tally.left_out[reason] += 1
                continue
            first, second = (reader.members(line, cells, *each) for each in columns)
            if twice := [name for name in first if name in second]:
                raise BadRowError(f"{file.path}, line {line}: '{twice[0]}' is on both sides")
        except BadRowError as error:
            tally.add_bad_row(error)
            continue
        last_game, has_draws = (line, cells), has_draws or points == 0.5
        score, other_score = file.outcomes.scores(cells, points)
        sides = [
            GivenSide(first, 1 + (points == 0), score),
            GivenSide(second, 1 + (points == 1), other_score),
        ]
        yield SeatedRow(line, cells, sides, has_seats=not layout.is_winner_first)
    unplayed.finish(last_game, has_draws=has_draws)
