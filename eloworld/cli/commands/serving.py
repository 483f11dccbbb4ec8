"""The `serve` command."""

from typing import Annotated

import typer

from eloworld.cli.commands import options as o
from eloworld.cli.terminal.text import note
from eloworld.errors import require_extra

commands = typer.Typer()


@commands.command()
def serve(
    db: o.Db = None,
    host: Annotated[
        str, typer.Option(metavar="H", help="Where to listen. Non-loopback hosts need a token.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="P", min=0, max=65_535, help="The port; 0 picks a free one.")
    ] = 8000,
    workers: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=1024, help="Parallel runs; by default all cores but one."
        ),
    ] = None,
    token: Annotated[
        str | None,
        typer.Option(
            metavar="SECRET",
            envvar="ELOWORLD_TOKEN",
            help="Require this bearer token. Use ELOWORLD_TOKEN to keep it out of process lists.",
        ),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another host name to accept, such as a proxy's."),
    ] = None,
    sql: Annotated[
        bool | None,
        typer.Option("--sql/--no-sql", help="Allow read-only SQL; by default on loopback only."),
    ] = None,
    plugin: o.Plugins = None,
) -> None:
    """Start, watch and replay worlds in a browser and over HTTP."""
    require_extra("web", "fastapi", "uvicorn")
    from eloworld.store.opening import open_database
    from eloworld.web import server
    from eloworld.web.access import Access
    from eloworld.web.service import create_app

    access = Access(host, token, tuple(allow_host or ()), sql)
    plugins = list(o.load_plugins(plugin).items())
    with server.listen(host, port) as listener, open_database(db, create=True) as database:
        app = create_app(database, access, workers=workers, plugins=plugins)
        note(f"Serving {database.label} at {server.url_of(listener)}")
        note("Open that in a browser. Ctrl-C stops; unfinished runs resume at the next start.")
        server.serve(app, listener)
