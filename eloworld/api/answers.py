"""What `whatif` and `compare --summary` give."""

import os
from typing import TYPE_CHECKING

from eloworld.analysis.metrics.selection import Scope
from eloworld.api.results import Records
from eloworld.errors import require_extra
from eloworld.store.database import Database
from eloworld.store.runs.sweeps import Sweep

if TYPE_CHECKING:
    from eloworld.answer.page import AnswerPage
    from eloworld.answer.summary import AnswerSummary


class Answer(Records):
    """The rows, with the `sentences` that they lead to. A notebook shows the page."""

    def __init__(self, summary: "AnswerSummary") -> None:
        super().__init__(summary.rows(), summary.caveats, analysis=summary)
        self.sentences = summary.sentences
        self.sweep = summary.evidence.comparison.sweep if summary.evidence else None

    def html(self) -> str:
        return self._page().html()

    def save(self, path: str | os.PathLike[str]) -> None:
        self._page(os.path.basename(path)).save(path)

    def _repr_html_(self) -> str:
        return self._page().fragment()

    def _page(self, file_name: str = "answer.html") -> "AnswerPage":
        require_extra("analysis", "matplotlib")
        from eloworld.answer.page import answer_page

        return answer_page(self._analysis, file_name)


def answer_of(database: Database, sweep: Sweep, scope: Scope) -> Answer:
    from eloworld.answer.summary import summarise

    return Answer(summarise(database, sweep, scope))
