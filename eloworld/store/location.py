"""Where a database is: a file path, a URL or libpq's keywords, never shown with its password."""

import os
import re
from contextlib import suppress
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from eloworld.errors import InputError, notices, require_extra

DEFAULT_FILE = "eloworld.db"
DRIVER = "postgresql+psycopg"
MALFORMED = "the database URL is malformed"
# As in "host=here dbname=runs", but not in the file names "k=16" and "user=ada.db".
KEYWORDS = re.compile(
    r"(?!\S*\.(db|sqlite3?)\Z)(?=\s*\w+\s*=)(.*\s)?"
    r"(host|hostaddr|port|dbname|user|password|service|sslmode)\s*=",
    re.DOTALL,
)
# A URL whose hosts only libpq understands: several of them, or a percent-encoded socket.
LIBPQ_HOSTS = re.compile(
    r"(?P<start>postgres[\w+]*://(?:[^:/]*(?::[^@]*)?@)?+)(?P<hosts>[^/?]*[,%][^/?]*)(?P<end>.*)"
)
SECRET_KEY = re.compile("password|secret|scram")
Location = str | os.PathLike[str] | None
# By label, the passwords that have worked in this process. No result holds one.
_reached: dict[str, URL] = {}


class _DiscreetUrl(URL):
    """SQLAlchemy's own shows a password that is in the query, and so does its engine."""

    def __repr__(self) -> str:
        return label(self)


def resolve(location: Location) -> URL:
    """The given place, else ELOWORLD_DB, else ./eloworld.db."""
    if location is None:
        location = os.environ.get("ELOWORLD_DB") or DEFAULT_FILE
    text = os.fspath(location)
    if KEYWORDS.match(text):
        if "password" in text or not os.path.isfile(text):
            return _with_keywords(URL.create(DRIVER), _parse_by_libpq(text))
        notices.warning(f"'{text}' is taken for the SQLite file of that name, not for Postgres")
    if "://" not in text:
        if "password=" in text or text.startswith(("postgres:", "postgresql:")):
            raise InputError("write a Postgres database as postgresql://user:password@host/name")
        return _file(text)
    parts = LIBPQ_HOSTS.fullmatch(text)
    try:
        url = make_url((parts["start"] + parts["end"] if parts else text).encode().decode())
    except (ArgumentError, ValueError):
        raise InputError(MALFORMED) from None
    backend = url.drivername.split("+")[0]
    if backend == "sqlite":
        return _file(url.database or "")
    if backend not in ("postgres", "postgresql"):
        raise InputError(f"Eloworld stores runs in SQLite or Postgres, not in '{backend}'")
    if "@" in f"{parts['hosts'] if parts else url.host}{url.database}":
        raise InputError(f"{MALFORMED}; write an @ in a password as %40")
    require_extra("postgres", "psycopg")
    hosts = _parse_by_libpq(f"postgresql://{parts['hosts']}") if parts else {}
    return _with_keywords(url.set(drivername=DRIVER), hosts)


def _parse_by_libpq(text: str) -> dict[str, str]:
    require_extra("postgres", "psycopg")
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict

    try:
        return {key: str(value) for key, value in conninfo_to_dict(text).items()}
    except (ProgrammingError, UnicodeError):  # libpq's own words may quote the password
        raise InputError(
            "the Postgres address is malformed; write postgresql://user:password@host/name "
            "or 'host=... dbname=...', and ./ before a file's name"
        ) from None


def _with_keywords(url: URL, keywords: dict[str, str]) -> URL:
    """The URL with these in its query, where SQLAlchemy wants a port for each host."""
    query = {key: value for key, value in keywords.items() if value.strip(",")} | dict(url.query)
    host, port = query.get("host"), query.get("port")
    if isinstance(host, str) and isinstance(port, str) and "," not in port:
        query["port"] = ",".join([port] * len(host.split(",")))
    url = _DiscreetUrl(*url.set(query=query))
    try:
        url.get_dialect()().create_connect_args(url)
    except (ArgumentError, ValueError):
        raise InputError(f"{MALFORMED}; give each host one port, as a number") from None
    return url


def _file(path: str) -> URL:
    if path in ("", ":memory:"):
        raise InputError("the database must be a file or a Postgres URL")
    return URL.create("sqlite", database=os.path.abspath(os.path.expanduser(path)))


def file_of(url: URL) -> Path | None:
    return Path(url.database or "") if url.drivername == "sqlite" else None


def as_location(url: URL) -> str:
    """What `resolve` turns back into this URL. It holds the password: never print it."""
    return str(file_of(url) or url.render_as_string(hide_password=False))


def home_of(url: URL) -> str:
    """How a result names the database that it was read from: with no password."""
    if file_of(url):
        return as_location(url)
    _reached[home := label(url)] = url
    return home


def locate(home: str) -> str:
    """Its password is the one that reached it here, or else that of ELOWORLD_DB or of libpq."""
    if home in _reached:
        return as_location(_reached[home])
    with suppress(InputError):
        if label(default := resolve(None)) == home:
            return as_location(default)
    return home


def label(url: URL) -> str:
    """A form that is safe to print, and that works as --db once the password is supplied."""
    if path := file_of(url):
        return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    query = {key: value for key, value in url.query.items() if not SECRET_KEY.search(key)}
    return str(
        URL.create("postgresql", url.username, None, url.host, url.port, url.database, query)
    )
