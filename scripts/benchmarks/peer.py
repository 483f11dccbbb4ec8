"""The `classic` scenario as a Mesa user would write it: the peer to measure against.

It looks at every agent when it seeks, and logs through batched SQLAlchemy Core inserts into
Eloworld's SQL names. It prints its rows, its turns and the seconds that they took as JSON.
"""

import argparse
import json
import time
from bisect import bisect_left
from itertools import count

import mesa
import sqlalchemy as sa
from mesa.experimental.devs import DEVSimulator

WIDTH, HEIGHT = 50, 20
GRADE_TOPS = [500, 1000, 1500, 2000, 2500]
K = [32, 24, 16, 8, 4, 2]
DIFFERENTIAL = [1000, 800, 600, 400, 200, 100]
COHORTS = [((0, 0.2), (200, 1000)), ((0.2, 0.6), (1000, 1800)), ((0.6, 1), (1800, 2600))]
MEMORY = 5
BATCH_ROWS = 50_000

Span = tuple[float, float]

SCHEMA = """
create table agents(run_id int, id int, skill real, whim real, initial_rating real,
  initial_x int, initial_y int, rating real, games int, primary key(run_id, id));
create table games(run_id int, seq int, started_at real, ended_at real, challenger_id int,
  opponent_id int, x int, y int, accept_reason text, challenger_score real, opponent_score real,
  result real, a0 real, a1 real, ak real, b0 real, b1 real, bk real,
  primary key(run_id, seq)) without rowid;
create table rejections(run_id int, seq int, time real, challenger_id int, target_id int,
  x int, y int, challenger_rating real, target_rating real,
  primary key(run_id, seq)) without rowid;
create table moves(run_id int, agent_id int, time real, x int, y int, target_id int,
  primary key(run_id, agent_id, time)) without rowid;
create index games_challenger on games(run_id, challenger_id);
create index games_opponent on games(run_id, opponent_id);
create index rejections_challenger on rejections(run_id, challenger_id);
create index rejections_target on rejections(run_id, target_id);
create view rating_changes as
  select run_id, challenger_id agent_id, ended_at time, seq,
         a0 rating_before, a1 rating_after, ak k from games
  union all select run_id, opponent_id, ended_at, seq, b0, b1, bk from games
"""


class Log:
    def __init__(self, path: str) -> None:
        self.engine = sa.create_engine(f"sqlite:///{path}")
        with self.engine.begin() as db:
            db.exec_driver_sql("pragma journal_mode=wal")
            db.exec_driver_sql("pragma synchronous=normal")
            for statement in SCHEMA.split(";"):
                db.exec_driver_sql(statement)
        self.meta = sa.MetaData()
        self.meta.reflect(self.engine)
        self.rows: dict[str, list[tuple[object, ...]]] = {name: [] for name in self.meta.tables}
        self.totals = dict.fromkeys(self.rows, 0)

    def add(self, table: str, *values: object) -> None:
        self.rows[table].append((1, *values))
        if len(self.rows[table]) >= BATCH_ROWS:
            self.flush()

    def flush(self) -> None:
        with self.engine.begin() as db:
            for name, rows in self.rows.items():
                if rows:
                    table = self.meta.tables[name]
                    keys = table.c.keys()
                    db.execute(table.insert(), [dict(zip(keys, row, strict=True)) for row in rows])
                    self.totals[name] += len(rows)
                    rows.clear()


class Player(mesa.Agent):
    def __init__(self, model: "World", skills: Span, ratings: Span) -> None:
        super().__init__(model)
        self.skill = self.random.uniform(*skills)
        self.whim = self.random.random()
        self.rating: float = self.random.uniform(*ratings)
        self.x, self.y = self.random.randrange(WIDTH), self.random.randrange(HEIGHT)
        self.initial = (self.rating, self.x, self.y)
        self.games, self.playing = 0, False
        self.recent: dict[Player, float] = {}
        self.wait(self.random.random())

    @property
    def differential(self) -> int:
        return DIFFERENTIAL[bisect_left(GRADE_TOPS, self.rating)]

    @property
    def k(self) -> int:
        return 64 if self.games < 30 else K[bisect_left(GRADE_TOPS, self.rating)]

    def wait(self, delay: float) -> None:
        self.next_turn = self.model.clock.schedule_event_relative(self.turn, delay)

    def seek(self, now: float) -> "Player | None":
        self.recent = {other: until for other, until in self.recent.items() if until > now}
        low, high = self.rating - self.differential, self.rating + self.differential
        best = None
        for other in self.model.players:
            if (
                low < other.rating < high
                and not other.playing
                and other is not self
                and other not in self.recent
            ):
                best, low = other, other.rating
        return best

    def turn(self) -> None:
        self.model.turns += 1
        now, target = self.model.clock.time, self.seek(self.model.clock.time)
        if target is None:
            x = min(max(self.x + self.random.randint(-1, 1), 0), WIDTH - 1)
            y = min(max(self.y + self.random.randint(-1, 1), 0), HEIGHT - 1)
        else:
            x = self.x + (target.x > self.x) - (target.x < self.x)
            y = self.y + (target.y > self.y) - (target.y < self.y)
        if (x, y) != (self.x, self.y):
            self.x, self.y = x, y
            self.model.log.add("moves", self.unique_id, now, x, y, target and target.unique_id)
        if target is None or (x, y) != (target.x, target.y):
            self.wait(1.0)
        elif abs(self.rating - target.rating) < target.differential:
            self.start_game(target, now, "differential")
        elif self.random.random() < target.whim:
            self.start_game(target, now, "whim")
        else:
            who = (self.unique_id, target.unique_id, x, y, self.rating, target.rating)
            self.model.log.add("rejections", next(self.model.seq), now, *who)
            self.wait(1.0)

    def start_game(self, opponent: "Player", now: float, accept_reason: str) -> None:
        self.playing = opponent.playing = True
        opponent.next_turn.cancel()
        self.model.clock.schedule_event_relative(
            self.finish_game,
            self.random.uniform(1, 2),
            function_args=[opponent, now, accept_reason],
        )

    def finish_game(self, opponent: "Player", started_at: float, accept_reason: str) -> None:
        now, seq = self.model.clock.time, next(self.model.seq)
        mine, theirs = (p.skill + self.random.uniform(p.skill, 1) for p in (self, opponent))
        result = 0.5 if abs(mine - theirs) <= 0.1 else float(mine > theirs)
        surprise = result - 1 / (1 + 10 ** ((opponent.rating - self.rating) / 400))
        changes = []
        for player, other, sign in ((self, opponent, 1), (opponent, self, -1)):
            before, k = player.rating, player.k
            player.rating += k * sign * surprise
            changes += [before, player.rating, k]
            player.games += 1
            player.playing = False
            player.recent[other] = now + MEMORY
            player.wait(0.0)
        where = (self.unique_id, opponent.unique_id, self.x, self.y, accept_reason)
        self.model.log.add("games", seq, started_at, now, *where, mine, theirs, result, *changes)


class World(mesa.Model):
    def __init__(self, agents: int, seed: int, log: Log) -> None:
        super().__init__(seed=seed)
        self.log, self.seq, self.clock = log, count(1), DEVSimulator()
        self.turns = 0
        self.clock.setup(self)
        self.players = [Player(self, *COHORTS[3 * i // agents]) for i in range(agents)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db", help="a new SQLite file")
    parser.add_argument("--agents", type=int, default=75)
    parser.add_argument("--until", type=float, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    log = Log(args.db)
    world = World(args.agents, args.seed, log)
    began = time.perf_counter()
    world.clock.run_until(args.until)
    log.flush()
    seconds = time.perf_counter() - began
    for p in world.players:
        log.add("agents", p.unique_id, p.skill, p.whim, *p.initial, p.rating, p.games)
    log.flush()
    log.engine.dispose()
    print(json.dumps({**log.totals, "turns": world.turns, "seconds": seconds}))


if __name__ == "__main__":
    main()
