"""The service's own refusals. They stand apart so that workers need not import FastAPI."""

from eloworld.errors import EloworldError


class ForbiddenError(EloworldError):
    """The service is set up not to do this."""


class WarnedError(EloworldError):
    """A strict request got warnings, which are the arguments. Without `strict` it would pass."""

    def __str__(self) -> str:
        return "; ".join(self.args)


class BusyError(EloworldError):
    """The service has no room now; the same request may succeed later."""
