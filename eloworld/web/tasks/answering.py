"""A sweep's answer, as sentences and as the blocks of its page."""

from typing import Any

from pydantic import BaseModel, Field

from eloworld.analysis.tables import Table
from eloworld.api.analysing import scope_of
from eloworld.api.answers import Answer, answer_of
from eloworld.store.database import Database
from eloworld.store.runs.sweeps import Sweep


class PageBlock(BaseModel):
    kind: str = Field(description="title, heading, text, lead, term, caveat, table or figure.")
    text: str = Field("", description="Of a figure, its caption.")
    table: Table | None = None
    svg: str | None = None


class SweepAnswer(BaseModel):
    blocks: list[PageBlock] = Field(description="Each question and its sentences, or the page.")
    rows: list[dict[str, Any]] = Field(description="As `whatif` gives them in JSON.")
    html: str | None = Field(description="With `page`, the file to save.")


def answer_sweep(database: Database, sweep: Sweep, by: str | None, as_page: bool) -> SweepAnswer:
    answer = answer_of(database, sweep, scope_of(None, by))
    if not as_page:
        return SweepAnswer(blocks=_in_brief(answer), rows=list(answer), html=None)
    page, blocks = answer._page(), []
    for kind, text, table in page.blocks[:-2]:  # the last two give the command
        if kind == "figure":
            blocks.append(
                PageBlock(kind=kind, text=page.captions[text], svg=page.svg(text).decode())
            )
        elif kind != "end":
            blocks.append(PageBlock(kind=kind.replace("fold", "heading"), text=text, table=table))
    return SweepAnswer(blocks=blocks, rows=list(answer), html=page.html())


def _in_brief(answer: Answer) -> list[PageBlock]:
    summary = answer._analysis
    blocks = [PageBlock(kind="caveat", text=each) for each in summary.warnings]
    for section in summary.sections:
        blocks.append(PageBlock(kind="heading", text=section.question))
        blocks += [PageBlock(kind="lead", text=each) for each in section.sentences]
    return blocks
