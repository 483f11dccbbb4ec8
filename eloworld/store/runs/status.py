"""The states of a run, and the steps between them."""

from enum import StrEnum

# Stored with the status `failed`, from which such a run takes no further step.
HALF_DELETED = "its deletion did not finish; delete it again"


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    STOPPED = "stopped"  # on request
    INTERRUPTED = "interrupted"  # its process died
    FINISHED = "finished"
    FAILED = "failed"

    __repr__ = str.__repr__

    @property
    def is_pending(self) -> bool:
        """Whether it is meant to go on, with no further request."""
        return self in (Status.QUEUED, Status.RUNNING, Status.INTERRUPTED)

    def can_become(self, status: "Status") -> bool:
        """Any run can be queued, run further or fail."""
        if status is Status.STOPPED:
            return self.is_pending
        return self is Status.RUNNING or status not in (Status.INTERRUPTED, Status.FINISHED)
