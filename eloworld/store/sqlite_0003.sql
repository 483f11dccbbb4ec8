-- Made from the migrations by tests/store/test_new_file.py. Do not edit.
CREATE TABLE eloworld_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT eloworld_version_pkc PRIMARY KEY (version_num)
);
CREATE TABLE sweeps (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	name TEXT NOT NULL,
	created_at TEXT NOT NULL,
	definition TEXT NOT NULL,
	UNIQUE (name)
);
CREATE TABLE runs (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	name TEXT NOT NULL,
	scenario TEXT NOT NULL,
	seed BIGINT,
	config TEXT NOT NULL,
	status TEXT NOT NULL,
	time DOUBLE NOT NULL,
	until DOUBLE NOT NULL,
	version TEXT NOT NULL,
	rules_version INTEGER NOT NULL,
	created_at TEXT NOT NULL,
	sweep_id BIGINT,
	origin TEXT NOT NULL,
	error TEXT, parent_id BIGINT, forked_at DOUBLE, epoch TEXT, plugins TEXT,
	UNIQUE (name),
	FOREIGN KEY(sweep_id) REFERENCES sweeps (id)
);
CREATE TABLE run_totals (
	run_id BIGINT NOT NULL,
	turns BIGINT NOT NULL,
	events BIGINT NOT NULL,
	games BIGINT NOT NULL,
	draws BIGINT NOT NULL,
	rejections BIGINT NOT NULL,
	moves BIGINT NOT NULL,
	pickups BIGINT NOT NULL,
	spiteful_pickups BIGINT NOT NULL,
	joined BIGINT NOT NULL,
	retired BIGINT NOT NULL,
	entry_points DOUBLE NOT NULL,
	exit_points DOUBLE NOT NULL,
	game_points DOUBLE NOT NULL,
	floor_points DOUBLE NOT NULL, reset_points DOUBLE DEFAULT '0' NOT NULL, waits BIGINT DEFAULT '0' NOT NULL, abandoned BIGINT DEFAULT '0' NOT NULL, skipped BIGINT DEFAULT '0' NOT NULL, team_seats BIGINT DEFAULT '0' NOT NULL,
	PRIMARY KEY (run_id)
)
 WITHOUT ROWID

;
CREATE TABLE run_settings (
	run_id BIGINT NOT NULL,
	"key" TEXT NOT NULL,
	value TEXT NOT NULL,
	PRIMARY KEY (run_id, "key")
)
 WITHOUT ROWID

;
CREATE TABLE rules_changes (
	run_id BIGINT NOT NULL,
	rules_version INTEGER NOT NULL,
	time DOUBLE NOT NULL,
	PRIMARY KEY (run_id, rules_version)
)
 WITHOUT ROWID

;
CREATE TABLE leases (
	run_id BIGINT NOT NULL,
	token TEXT NOT NULL,
	host TEXT NOT NULL,
	pid BIGINT NOT NULL,
	process_started DOUBLE NOT NULL,
	heartbeat DOUBLE NOT NULL,
	stop_requested BOOLEAN NOT NULL, revision text constraint "upgraded by a newer Eloworld" check (revision is not null),
	PRIMARY KEY (run_id)
)
 WITHOUT ROWID

;
CREATE TABLE snapshots (
	run_id BIGINT NOT NULL,
	state BLOB NOT NULL,
	PRIMARY KEY (run_id)
);
CREATE TABLE keyframes (
	run_id BIGINT NOT NULL,
	time DOUBLE NOT NULL,
	seq BIGINT NOT NULL,
	last_agent_id BIGINT NOT NULL,
	agents BLOB NOT NULL,
	item_returns BLOB NOT NULL,
	PRIMARY KEY (run_id, time)
);
CREATE TABLE grades (
	run_id BIGINT NOT NULL,
	level INTEGER NOT NULL,
	name TEXT NOT NULL,
	above DOUBLE,
	up_to DOUBLE,
	PRIMARY KEY (run_id, level)
)
 WITHOUT ROWID

;
CREATE TABLE items (
	run_id BIGINT NOT NULL,
	id INTEGER NOT NULL,
	name TEXT NOT NULL,
	x INTEGER NOT NULL,
	y INTEGER NOT NULL,
	spite_value DOUBLE NOT NULL,
	PRIMARY KEY (run_id, id)
)
 WITHOUT ROWID

;
CREATE TABLE agents (
	run_id BIGINT NOT NULL,
	id BIGINT NOT NULL,
	name TEXT NOT NULL,
	cohort TEXT NOT NULL,
	strategy TEXT,
	skill DOUBLE,
	initial_skill DOUBLE,
	true_rating DOUBLE,
	whim DOUBLE,
	spite DOUBLE,
	initial_rating DOUBLE NOT NULL,
	initial_games BIGINT NOT NULL,
	initial_x INTEGER,
	initial_y INTEGER,
	joined_at DOUBLE NOT NULL,
	left_at DOUBLE,
	rating DOUBLE NOT NULL,
	grade TEXT NOT NULL,
	games BIGINT NOT NULL,
	wins BIGINT NOT NULL,
	draws BIGINT NOT NULL,
	losses BIGINT NOT NULL,
	x INTEGER,
	y INTEGER, left_reason TEXT, waiting_since DOUBLE, activity DOUBLE, party BIGINT, points DOUBLE DEFAULT '0' NOT NULL, deviation DOUBLE,
	PRIMARY KEY (run_id, id)
)
 WITHOUT ROWID

;
CREATE TABLE game_log (
	run_id BIGINT NOT NULL,
	seq BIGINT NOT NULL,
	started_at DOUBLE NOT NULL,
	ended_at DOUBLE NOT NULL,
	challenger_id BIGINT NOT NULL,
	opponent_id BIGINT NOT NULL,
	x INTEGER,
	y INTEGER,
	accept_reason TEXT,
	challenger_score DOUBLE,
	opponent_score DOUBLE,
	result DOUBLE NOT NULL,
	expected DOUBLE NOT NULL,
	challenger_before DOUBLE NOT NULL,
	challenger_after DOUBLE NOT NULL,
	opponent_before DOUBLE NOT NULL,
	opponent_after DOUBLE NOT NULL,
	challenger_game BIGINT NOT NULL,
	opponent_game BIGINT NOT NULL,
	challenger_k DOUBLE,
	opponent_k DOUBLE,
	challenger_skill DOUBLE,
	opponent_skill DOUBLE,
	thrown_by TEXT, neutral BOOLEAN,
	PRIMARY KEY (run_id, seq)
)
 WITHOUT ROWID

;
CREATE TABLE rejections (
	run_id BIGINT NOT NULL,
	seq BIGINT NOT NULL,
	time DOUBLE NOT NULL,
	challenger_id BIGINT NOT NULL,
	target_id BIGINT NOT NULL,
	x INTEGER NOT NULL,
	y INTEGER NOT NULL,
	challenger_rating DOUBLE NOT NULL,
	target_rating DOUBLE NOT NULL,
	reason TEXT NOT NULL,
	PRIMARY KEY (run_id, seq)
)
 WITHOUT ROWID

;
CREATE TABLE pickups (
	run_id BIGINT NOT NULL,
	seq BIGINT NOT NULL,
	time DOUBLE NOT NULL,
	agent_id BIGINT NOT NULL,
	item TEXT NOT NULL,
	x INTEGER NOT NULL,
	y INTEGER NOT NULL,
	own_gain DOUBLE NOT NULL,
	spite_value DOUBLE NOT NULL,
	opponents INTEGER NOT NULL,
	spite_gain DOUBLE NOT NULL,
	time_cost DOUBLE NOT NULL,
	spiteful BOOLEAN NOT NULL,
	item_id INTEGER NOT NULL,
	returns_at DOUBLE NOT NULL,
	rating DOUBLE NOT NULL,
	PRIMARY KEY (run_id, seq)
)
 WITHOUT ROWID

;
CREATE TABLE adjustments (
	run_id BIGINT NOT NULL,
	seq BIGINT NOT NULL,
	time DOUBLE NOT NULL,
	agent_id BIGINT NOT NULL,
	reason TEXT NOT NULL,
	rating_before DOUBLE NOT NULL,
	rating_after DOUBLE NOT NULL, act TEXT,
	PRIMARY KEY (run_id, seq)
)
 WITHOUT ROWID

;
CREATE TABLE moves (
	run_id BIGINT NOT NULL,
	agent_id BIGINT NOT NULL,
	time DOUBLE NOT NULL,
	x INTEGER NOT NULL,
	y INTEGER NOT NULL,
	target_id BIGINT,
	PRIMARY KEY (run_id, time, agent_id)
)
 WITHOUT ROWID

;
CREATE TABLE metrics (
	run_id BIGINT NOT NULL,
	time DOUBLE NOT NULL,
	cohort TEXT,
	grade TEXT,
	name TEXT NOT NULL,
	value DOUBLE
);
CREATE INDEX metrics_by_run ON metrics (run_id, name);
CREATE INDEX agents_by_leaving ON agents (run_id, left_at);
CREATE INDEX game_log_by_challenger ON game_log (challenger_id, run_id, seq);
CREATE INDEX game_log_by_opponent ON game_log (opponent_id, run_id, seq);
CREATE INDEX rejections_by_challenger ON rejections (challenger_id, run_id, seq);
CREATE INDEX rejections_by_target ON rejections (target_id, run_id, seq);
CREATE INDEX pickups_by_agent ON pickups (agent_id, run_id, seq);
CREATE INDEX adjustments_by_agent ON adjustments (agent_id, run_id, seq);
CREATE TABLE wait_log (
	run_id BIGINT NOT NULL,
	agent_id BIGINT NOT NULL,
	entered_at DOUBLE NOT NULL,
	left_at DOUBLE NOT NULL,
	outcome TEXT NOT NULL,
	rating DOUBLE NOT NULL,
	opponent_id BIGINT,
	PRIMARY KEY (run_id, left_at, agent_id)
)
 WITHOUT ROWID

;
CREATE INDEX wait_log_by_agent ON wait_log (agent_id, run_id, left_at);
CREATE TABLE setting_changes (
	run_id BIGINT NOT NULL,
	time DOUBLE NOT NULL,
	number INTEGER NOT NULL,
	name TEXT NOT NULL,
	"key" TEXT NOT NULL,
	old TEXT,
	new TEXT,
	PRIMARY KEY (run_id, time, number)
)
 WITHOUT ROWID

;
CREATE VIEW waits as
        select run_id, agent_id, entered_at, left_at, outcome, rating, opponent_id from wait_log
        union all
        select run_id, id, waiting_since, cast(null as double precision), cast(null as text), rating, cast(null as bigint)
        from agents where left_at is null and waiting_since is not null;
CREATE TABLE seat_log (
	run_id BIGINT NOT NULL,
	seq BIGINT NOT NULL,
	ended_at DOUBLE NOT NULL,
	started_at DOUBLE NOT NULL,
	accept_reason TEXT,
	neutral BOOLEAN,
	sides INTEGER NOT NULL,
	players INTEGER NOT NULL,
	number INTEGER NOT NULL,
	side INTEGER NOT NULL,
	rank INTEGER NOT NULL,
	points DOUBLE NOT NULL,
	expected DOUBLE NOT NULL,
	log_loss DOUBLE,
	squared_error DOUBLE,
	agent_id BIGINT NOT NULL,
	"before" DOUBLE NOT NULL,
	"after" DOUBLE NOT NULL,
	k DOUBLE,
	game BIGINT NOT NULL,
	party BIGINT,
	score DOUBLE,
	skill DOUBLE,
	threw BOOLEAN,
	PRIMARY KEY (run_id, seq, number)
)
 WITHOUT ROWID

;
CREATE INDEX seat_log_by_agent ON seat_log (agent_id, run_id, seq);
CREATE VIEW games as
        select g.run_id, g.seq, g.started_at, g.ended_at, g.challenger_id, g.opponent_id, g.x, g.y,
            cast(case when g.accept_reason = '' then 'differential' else g.accept_reason end as text) as accept_reason, g.challenger_score, g.opponent_score,
            g.result, coalesce(g.challenger_skill, (
            select a.initial_skill from agents a where a.run_id = g.run_id and a.id = g.challenger_id
        )) as challenger_skill, coalesce(g.opponent_skill, (
            select a.initial_skill from agents a where a.run_id = g.run_id and a.id = g.opponent_id
        )) as opponent_skill, g.thrown_by, coalesce(g.neutral, false) as neutral,
            cast(2 as integer) as sides, cast(2 as integer) as players
        from game_log g union all
        select run_id, seq, started_at, ended_at, cast(null as bigint), cast(null as bigint), cast(null as integer), cast(null as integer),
            accept_reason, cast(null as double precision), cast(null as double precision), cast(null as double precision), coalesce(cast(null as double precision), null),
            coalesce(cast(null as double precision), null), cast(null as text), coalesce(neutral, false), sides, players
        from seat_log where number = 1;
CREATE VIEW seats as
        select g.run_id, g.seq, g.ended_at as time, g.challenger_id as agent_id, cast(1 as integer) as side,
            cast(null as bigint) as party, cast(case when g.result = 0 then 2 else 1 end as integer) as rank, cast(g.result as double precision) as points, cast(g.expected as double precision) as expected,
            g.challenger_score as score, g.challenger_before as rating_before, g.challenger_after as rating_after
        from game_log g union all
        select g.run_id, g.seq, g.ended_at as time, g.opponent_id as agent_id, cast(2 as integer) as side,
            cast(null as bigint) as party, cast(case when 1 - g.result = 0 then 2 else 1 end as integer) as rank, cast(1 - g.result as double precision) as points, cast(1 - g.expected as double precision) as expected,
            g.opponent_score as score, g.opponent_before as rating_before, g.opponent_after as rating_after
        from game_log g union all
        select g.run_id, g.seq, g.ended_at as time, g.agent_id as agent_id, g.side as side,
            g.party as party, g.rank as rank, g.points as points, g.expected as expected,
            g.score as score, g.before as rating_before, g.after as rating_after
        from seat_log g;
CREATE VIEW rating_changes as
        select g.run_id, g.seq, g.challenger_id as agent_id, g.ended_at as time,
            cast('game' as text) as reason, g.challenger_before as rating_before, g.challenger_after as rating_after,
            (
        select b.name from grades b
        where b.run_id = g.run_id and (b.up_to is null or g.challenger_before <= b.up_to)
            and (b.above is null or g.challenger_before > b.above) limit 1) as grade_before, (
        select b.name from grades b
        where b.run_id = g.run_id and (b.up_to is null or g.challenger_after <= b.up_to)
            and (b.above is null or g.challenger_after > b.above) limit 1) as grade_after,
            g.challenger_game as game_number, g.opponent_id as opponent_id, cast(g.result as double precision) as points,
            cast(g.expected as double precision) as expected, g.challenger_k as k
        from game_log g union all
        select g.run_id, g.seq, g.opponent_id as agent_id, g.ended_at as time,
            cast('game' as text) as reason, g.opponent_before as rating_before, g.opponent_after as rating_after,
            (
        select b.name from grades b
        where b.run_id = g.run_id and (b.up_to is null or g.opponent_before <= b.up_to)
            and (b.above is null or g.opponent_before > b.above) limit 1) as grade_before, (
        select b.name from grades b
        where b.run_id = g.run_id and (b.up_to is null or g.opponent_after <= b.up_to)
            and (b.above is null or g.opponent_after > b.above) limit 1) as grade_after,
            g.opponent_game as game_number, g.challenger_id as opponent_id, cast(1 - g.result as double precision) as points,
            cast(1 - g.expected as double precision) as expected, g.opponent_k as k
        from game_log g union all
        select g.run_id, g.seq, g.agent_id as agent_id, g.ended_at as time,
            cast('game' as text) as reason, g.before as rating_before, g.after as rating_after,
            (
        select b.name from grades b
        where b.run_id = g.run_id and (b.up_to is null or g.before <= b.up_to)
            and (b.above is null or g.before > b.above) limit 1) as grade_before, (
        select b.name from grades b
        where b.run_id = g.run_id and (b.up_to is null or g.after <= b.up_to)
            and (b.above is null or g.after > b.above) limit 1) as grade_after,
            g.game as game_number, cast(null as bigint) as opponent_id, g.points as points,
            g.expected as expected, g.k as k
        from seat_log g union all
        select g.run_id, g.seq, g.agent_id, g.time, g.reason, g.rating_before, g.rating_after,
            (
        select b.name from grades b
        where b.run_id = g.run_id and (b.up_to is null or g.rating_before <= b.up_to)
            and (b.above is null or g.rating_before > b.above) limit 1), (
        select b.name from grades b
        where b.run_id = g.run_id and (b.up_to is null or g.rating_after <= b.up_to)
            and (b.above is null or g.rating_after > b.above) limit 1),
            cast(null as bigint), cast(null as bigint), cast(null as double precision), cast(null as double precision), cast(null as double precision)
        from adjustments g where g.act is null;
CREATE VIEW careers as
        select g.run_id, g.challenger_id as agent_id, g.seq, g.ended_at as time,
            cast('game' as text) as event, cast('challenger' as text) as role, g.opponent_id as other_id,
            cast(g.result as double precision) as points, g.challenger_before as rating_before, g.challenger_after as rating_after, g.x, g.y,
            g.challenger_score as score, g.opponent_score as other_score,
            cast(case when g.accept_reason = '' then 'differential' else g.accept_reason end as text) as detail
        from game_log g union all
        select g.run_id, g.opponent_id as agent_id, g.seq, g.ended_at as time,
            cast('game' as text) as event, cast('target' as text) as role, g.challenger_id as other_id,
            cast(1 - g.result as double precision) as points, g.opponent_before as rating_before, g.opponent_after as rating_after, g.x, g.y,
            g.opponent_score as score, g.challenger_score as other_score,
            cast(case when g.accept_reason = '' then 'differential' else g.accept_reason end as text) as detail
        from game_log g union all
        select g.run_id, g.agent_id as agent_id, g.seq, g.ended_at as time,
            cast('game' as text) as event, cast(null as text) as role, cast(null as bigint) as other_id,
            g.points as points, g.before as rating_before, g.after as rating_after, cast(null as integer), cast(null as integer),
            g.score as score, cast(null as double precision) as other_score,
            cast(case when g.accept_reason = '' then 'differential' else g.accept_reason end as text) as detail
        from seat_log g union all
        select run_id, challenger_id, seq, time, cast('rejection' as text), cast('challenger' as text),
            target_id, cast(null as double precision), challenger_rating, challenger_rating, x, y,
            cast(null as double precision), cast(null as double precision), reason
        from rejections union all
        select run_id, target_id, seq, time, cast('rejection' as text), cast('target' as text),
            challenger_id, cast(null as double precision), target_rating, target_rating, x, y,
            cast(null as double precision), cast(null as double precision), reason
        from rejections union all
        select run_id, agent_id, seq, time, cast('pickup' as text), cast(null as text), cast(null as bigint), cast(null as double precision),
            rating, rating, x, y, cast(null as double precision), cast(null as double precision), item
        from pickups union all
        select run_id, agent_id, seq, time, reason, cast(null as text), cast(null as bigint), cast(null as double precision),
            rating_before, rating_after, cast(null as integer), cast(null as integer), cast(null as double precision), cast(null as double precision), act
        from adjustments where reason <> 'floor' union all
        select run_id, agent_id, cast(null as bigint), left_at, cast('wait' as text), cast(null as text), opponent_id,
            cast(null as double precision), rating, rating, cast(null as integer), cast(null as integer), cast(null as double precision), cast(null as double precision), outcome
        from wait_log;
CREATE TABLE sweep_heartbeats (
	sweep_id BIGINT NOT NULL,
	heartbeat DOUBLE NOT NULL,
	PRIMARY KEY (sweep_id)
);
analyze sqlite_master;
insert into eloworld_version values ('0003');
insert into sqlite_stat1 values ('moves', 'moves', '4000000 1000000 1 1');
insert into sqlite_stat1 values ('agents', 'agents', '40000 10000 1');
insert into sqlite_stat1 values ('agents', 'agents_by_leaving', '40000 10000 100');
insert into sqlite_stat1 values ('game_log', 'game_log', '4000000 1000000 1');
insert into sqlite_stat1 values ('game_log', 'game_log_by_challenger', '4000000 2000 500 1');
insert into sqlite_stat1 values ('game_log', 'game_log_by_opponent', '4000000 2000 500 1');
insert into sqlite_stat1 values ('rejections', 'rejections', '4000000 1000000 1');
insert into sqlite_stat1 values ('rejections', 'rejections_by_challenger', '4000000 2000 500 1');
insert into sqlite_stat1 values ('rejections', 'rejections_by_target', '4000000 2000 500 1');
insert into sqlite_stat1 values ('pickups', 'pickups', '4000000 1000000 1');
insert into sqlite_stat1 values ('pickups', 'pickups_by_agent', '4000000 2000 500 1');
insert into sqlite_stat1 values ('adjustments', 'adjustments', '4000000 1000000 1');
insert into sqlite_stat1 values ('adjustments', 'adjustments_by_agent', '4000000 2000 500 1');
insert into sqlite_stat1 values ('wait_log', 'wait_log', '4000000 1000000 1 1');
insert into sqlite_stat1 values ('wait_log', 'wait_log_by_agent', '4000000 2000 500 1');
insert into sqlite_stat1 values ('seat_log', 'seat_log', '4000000 1000000 10 1');
insert into sqlite_stat1 values ('seat_log', 'seat_log_by_agent', '4000000 2000 500 1');
analyze sqlite_master
