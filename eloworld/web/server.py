"""Listening: the socket, and uvicorn on it."""

import socket
from ipaddress import ip_address

import uvicorn
from fastapi import FastAPI

from eloworld.errors import InputError

REQUESTS_GRACE_SECONDS = 2


def listen(host: str, port: int) -> socket.socket:
    """Bound before anything else is touched, so that a port in use changes nothing."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(
            f"cannot listen on {host} port {port}: {cause}; choose another --host or --port"
        ) from None
    # Connections inherit this; without it a small answer can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(app: FastAPI, listener: socket.socket) -> None:
    """Serve until SIGINT or SIGTERM, which is passed on once the runs are saved."""
    config = uvicorn.Config(
        app,
        log_level="warning",
        ws="none",
        server_header=False,
        timeout_graceful_shutdown=REQUESTS_GRACE_SECONDS,
    )
    uvicorn.Server(config).run([listener])
