"""The real service on a loopback port, in a thread of the test's own process."""

import threading
from contextlib import contextmanager

import httpx
import uvicorn

from eloworld.web.server import listen, url_of
from eloworld.web.service import create_app
from tests.support.logs import wait_for


def client_for(url):
    return httpx.Client(base_url=url, trust_env=False, timeout=300, verify=False)


@contextmanager
def serving(database, access=None, workers=0, **options):
    """Gives a client. Whatever `access` says, the socket is on loopback."""
    app = create_app(database, access, workers=workers, **options)
    server = uvicorn.Server(
        uvicorn.Config(app, log_config=None, ws="none", timeout_graceful_shutdown=1)
    )
    with listen("127.0.0.1", 0) as listener, client_for(url_of(listener)) as client:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            wait_for(lambda: server.started)
            yield client
        finally:
            server.should_exit = True
            thread.join()


def read(client, path, **query):
    """The JSON of a GET that must succeed. `start` stands for `from`, which Python reserves."""
    if "start" in query:
        query["from"] = query.pop("start")
    response = client.get(f"/api/{path}", params=query)
    assert response.status_code == 200, response.text
    return response.json()


def read_all(client, path, **query):
    items, offset = [], 0
    while offset is not None:
        page = read(client, path, offset=offset, **query)
        items, offset = items + page["items"], page["next_offset"]
    return items


def start(client, path="runs", **wish):
    response = client.post(f"/api/{path}", json=wish)
    assert response.status_code == 201, response.text
    return response.json()["id"]


def wait_for_status(client, subject, status, kind="runs"):
    def reached():
        found = read(client, f"{kind}/{subject}")
        assert found["status"] in (status, "queued", "running", "interrupted"), found
        return found["status"] == status and found

    return wait_for(reached)


def refusal(response):
    return response.status_code, response.json()["detail"]
