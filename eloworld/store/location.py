"""Where a database is: a file path or a URL, never shown with its password."""

import os
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from eloworld.errors import InputError, require_extra

DEFAULT_FILE = "eloworld.db"
Location = str | os.PathLike[str] | None


def resolve(location: Location) -> URL:
    """The given place, else ELOWORLD_DB, else ./eloworld.db."""
    if location is None:
        location = os.environ.get("ELOWORLD_DB") or DEFAULT_FILE
    text = os.fspath(location)
    if "://" not in text:
        if "password=" in text or text.startswith(("postgres:", "postgresql:")):
            raise InputError("write a Postgres database as postgresql://user:password@host/name")
        return _file(text)
    try:
        url = make_url(text.encode().decode())
        int(str(url.query.get("port", 0)))
    except (ArgumentError, ValueError):
        raise InputError("the database URL is malformed") from None
    backend = url.drivername.split("+")[0]
    if backend == "sqlite":
        return _file(url.database or "")
    if backend not in ("postgres", "postgresql"):
        raise InputError(f"Eloworld stores runs in SQLite or Postgres, not in '{backend}'")
    if "@" in f"{url.host}{url.database}":
        raise InputError("the database URL is malformed; write an @ in a password as %40")
    require_extra("postgres", "psycopg")
    return url.set(drivername="postgresql+psycopg")


def _file(path: str) -> URL:
    if path in ("", ":memory:"):
        raise InputError("the database must be a file or a Postgres URL")
    return URL.create("sqlite", database=os.path.abspath(os.path.expanduser(path)))


def file_of(url: URL) -> Path | None:
    return Path(url.database or "") if url.drivername == "sqlite" else None


def as_location(url: URL) -> str:
    """What `resolve` turns back into this URL. It holds the password: never print it."""
    return str(file_of(url) or url.render_as_string(hide_password=False))


def label(url: URL) -> str:
    """A form that is safe to print, and that works as --db once the password is supplied."""
    if path := file_of(url):
        return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    query = {key: value for key, value in url.query.items() if "password" not in key}
    return str(
        URL.create("postgresql", url.username, None, url.host, url.port, url.database, query)
    )
