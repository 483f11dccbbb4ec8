"""The verdict on a stored run."""

import struct
from dataclasses import dataclass

import sqlalchemy as sa

from eloworld import progress
from eloworld.errors import PluginError, notices
from eloworld.history.log import LogReader
from eloworld.runs.plugins import fingerprints_of, load_installed_plugins, warn_of_edited_plugins
from eloworld.runs.verification.auditor import Auditor
from eloworld.runs.verification.discrepancy import Discrepancy
from eloworld.runs.verification.import_auditor import ImportAuditor
from eloworld.runs.verification.resimulation import check_grades, resimulate
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, is_import, read_run
from eloworld.version import RULES_VERSION


@dataclass(frozen=True)
class Verdict:
    run: Run
    resimulated: bool  # not an import, nor a run that followed other rules than this release does
    audited: bool
    discrepancies: dict[str, Discrepancy]  # by check, the earliest first

    @property
    def caveat(self) -> str | None:
        run = self.run
        if is_import(run):
            return (
                f"Run {run.id} was imported: it is only audited, as there is nothing to simulate."
            )
        if self.resimulated:
            return None
        return (
            f"Run {run.id} followed version {run.rules_version} of the rules, which this "
            "release does not: it is only audited, not simulated again."
        )


def audit(connection: sa.Connection, run: Run) -> None:
    """Raise the first `Discrepancy`, if there is one."""
    if is_import(run):
        check_grades(connection, run)
    (ImportAuditor if is_import(run) else Auditor)(LogReader(connection, run)).audit()


def verify_run(database: Database, run_id: int) -> Verdict:
    """Check one consistent view of the log, so that a run still going can be checked too."""
    load_installed_plugins()
    discrepancies, audited = {}, True
    with progress.stage("verifying"), database.read() as connection:
        run = read_run(connection, run_id)
        plugins = fingerprints_of(run.settings)
        checks = {"re-simulation": resimulate, "audit": audit}
        if is_import(run) or run.rules_version != RULES_VERSION:
            del checks["re-simulation"]
        for name, check in checks.items():
            try:
                check(connection, run)
            except Discrepancy as discrepancy:
                discrepancies[name] = discrepancy
            except PluginError as error:
                if (
                    check is not audit
                    or len(checks) == 1
                    or not isinstance(error.__cause__, AttributeError)
                ):
                    raise
                notices.warning(
                    f"the audit was skipped, since the log lacks something that the rating system "
                    f"reads ({error}); docs/extending.md lists what it may read"
                )
                audited = False
            except (TypeError, ValueError, OverflowError, KeyError, struct.error) as error:
                # SQLite lets any value into any column.
                discrepancies[name] = Discrepancy(
                    run.time, "the log", f"has an impossible value: {error}"
                )
    if discrepancies:
        warn_of_edited_plugins(run, plugins, "that may be why it does not verify")
    earliest_first = sorted(discrepancies.items(), key=lambda item: item[1].time)
    return Verdict(run, len(checks) == 2, audited, dict(earliest_first))
