"""What a Postgres role could do from inside a read-only transaction, besides reading tables."""

import sqlalchemy as sa

from eloworld.store.database import Database

# A query can switch to any role of which the user is a member, so all of those count.
POWERS = sa.text("""
    with mine as (select * from pg_roles where pg_has_role(session_user, oid, 'member'))
    select 1 as rank, 'has the powers of a superuser' as power from mine where rolsuper
    union all
    select 2, 'is a member of ' || rolname from mine
    where rolname in (
        'pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program',
        'pg_signal_backend')
    union all
    select 3, 'may create replication slots' from mine where rolreplication
    union all
    select 4, 'may call ' || p.proname || '()'
    from pg_proc p
    join pg_language l on l.oid = p.prolang
    join pg_roles author on author.oid = p.proowner
    where (p.proname ~ '^(pg_read_(binary_)?file|pg_stat_file|pg_ls_.*|lo_(im|ex)port|dblink.*)$'
            or p.proname ~ '^pg_(file_(write|rename|unlink|sync)|logdir_ls)$' and l.lanname = 'c'
            or l.lanispl and not l.lanpltrusted
            or p.prosecdef and author.rolsuper)
        and exists (select from mine where has_function_privilege(mine.oid, p.oid, 'execute'))
    union all
    select 5, 'may read the file behind the foreign table ' || t.ftrelid::regclass::text
    from pg_foreign_table t
    join pg_foreign_server s on s.oid = t.ftserver
    join pg_foreign_data_wrapper w on w.oid = s.srvfdw
    where w.fdwname = 'file_fdw'
        and exists (select from mine where has_any_column_privilege(mine.oid, t.ftrelid, 'select'))
    order by rank, power
    limit 1
""")


def excess_power(database: Database) -> str | None:
    """One way for the role to reach files or write despite a read-only transaction, if any."""
    if database.is_sqlite:
        return None
    with database.read() as connection:
        found = connection.execute(POWERS).first()
        role = connection.scalar(sa.text("select session_user"))
    return None if found is None else f"the Postgres role '{role}' {found.power}"
