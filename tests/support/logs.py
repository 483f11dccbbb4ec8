"""Reading and comparing whole logs, and waiting for other processes."""

import time

from eloworld.api.finding import opened

ORDER = {
    "agents": "id",
    "games": "seq",
    "rating_changes": "seq, agent_id",
    "rejections": "seq",
    "pickups": "seq",
    "moves": "time, agent_id",
    "waits": "entered_at, agent_id",
    "run_totals": "run_id",
}


def stored_log(db, run_id):
    """Everything that a run recorded, through the public SQL names, without its id."""
    log = {}
    with opened(db) as database, database.read() as connection:
        for name, order in ORDER.items():
            sql = f"select * from {name} where run_id = {run_id} order by {order}"
            rows = connection.exec_driver_sql(sql).mappings()
            log[name] = [{k: v for k, v in row.items() if k != "run_id"} for row in rows]
    return log


def wait_for(condition, seconds=120):
    """The condition's first true value. The limit only ends a hang; it measures nothing."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)  # each look costs the awaited process some of its core
    return value
