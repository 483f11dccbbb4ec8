"""Who may use the service: under which host names, from which pages, and with what token."""

import re
import secrets
import socket
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv6Address, ip_address

from eloworld.errors import InputError

SHORTEST_TOKEN = 16
HOST_HEADER = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d{1,5})?", re.ASCII)


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"  # the address that the service listens on
    token: str | None = field(default=None, repr=False)
    names: tuple[str, ...] = ()  # further host names under which it may be reached
    sql: bool | None = None  # None: on loopback only

    def __post_init__(self) -> None:
        for name in self.names:
            if _address(name) is None and not re.fullmatch(r"[\w.-]+", name, re.ASCII):
                raise InputError(f"--allow-host: '{name}' is not a host name, such as lab.example")
        if self.token is None and self.is_exposed:
            raise InputError(
                "serving beyond loopback needs a token: set ELOWORLD_TOKEN to a secret, "
                "such as the output of: openssl rand -hex 16"
            )
        pattern = rf"[!-~]{{{SHORTEST_TOKEN},}}"
        if self.token is not None and not re.fullmatch(pattern, self.token):
            raise InputError(
                f"the token must have at least {SHORTEST_TOKEN} characters, ASCII without spaces"
            )

    @property
    def is_exposed(self) -> bool:
        """A further name on a loopback address means a proxy, which reaches as far."""
        return not all(map(_is_loopback, (self.host, *self.names)))

    @property
    def allows_sql(self) -> bool:
        return not self.is_exposed if self.sql is None else self.sql

    def accepts_host(self, header: str) -> bool:
        """Refusing other names defeats DNS rebinding, which a bare address cannot be used for."""
        match = HOST_HEADER.fullmatch(header.lower())
        if match is None:
            return False
        name = match["v6"] or match["name"]
        if _is_loopback(name) or name in map(str.lower, (self.host, *self.names)):
            return True
        is_own = _address(name) is not None or name == socket.gethostname().lower()
        return is_own and not _is_loopback(self.host)

    def accepts_token(self, authorization: str) -> bool:
        if self.token is None:
            return True
        scheme, _, given = authorization.partition(" ")
        is_same = secrets.compare_digest(given.strip().encode(), self.token.encode())
        return scheme.lower() == "bearer" and is_same


def _address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def _is_loopback(host: str) -> bool:
    address = _address(host)
    return host.lower() == "localhost" if address is None else address.is_loopback
