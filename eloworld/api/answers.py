"""What `whatif` and `compare --summary` give."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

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
        rows = summary.rows()
        super().__init__(rows.dicts(), summary.caveats)
        self._columns, self._analysis = rows.columns, summary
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


def answer_of(
    database: Database,
    sweep: Sweep,
    *,
    metrics: Sequence[str] = (),
    by: str | None = None,
    start: float | None = None,
    end: float | None = None,
    baseline: Mapping[str, object] = {},
) -> Answer:
    from eloworld.answer.measuring import gather
    from eloworld.answer.summary import summarise

    evidence = gather(
        database, sweep, metrics=metrics, by=by, start=start, end=end, baseline=baseline
    )
    given = [
        ("--metric", ",".join(metrics) or None),
        ("--by", by),
        ("--from", start),
        ("--to", end),
    ]
    given += [("--baseline", f"{key}={value}") for key, value in baseline.items()]
    words = [str(word) for pair in given if pair[1] is not None for word in pair]
    return Answer(summarise(evidence, words))
