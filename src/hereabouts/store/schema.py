"""The library's format. Each numbered folder under `migrations` leads from the format before to its own."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hereabouts.core.errors import HereaboutsError
from hereabouts.store.database import Database

FORMAT = 1

_APPLICATION_ID = int.from_bytes(b"HERE")
_MIGRATIONS = Path(__file__).with_name("migrations")


def migrate(database: Database) -> None:
    """Brings a new or older library to the current format in one transaction, and refuses any other unchanged."""
    with database.explained():
        if _format_of(database) < FORMAT:
            with database.transaction() as db:
                for version in range(_format_of(database) + 1, FORMAT + 1):
                    for script in sorted((_MIGRATIONS / f"{version:03}").glob("*.sql")):
                        for statement in _statements(script.read_text(encoding="utf-8")):
                            db.execute(statement)
                db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                db.execute(f"PRAGMA user_version = {FORMAT}")
        # The switch does not wait for another process that is opening the new library, but then that one makes it.
        with suppress(sqlite3.OperationalError):
            database.db.execute("PRAGMA journal_mode = WAL")


def _format_of(database: Database) -> int:
    application, version, tables = database.db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != _APPLICATION_ID:
        raise HereaboutsError(f"{database.path} belongs to another program: choose another folder with --library.")
    if version > FORMAT:
        raise HereaboutsError(
            f"The library in {database.path.parent} has format {version}, from a newer Hereabouts; this one reads "
            f"formats up to {FORMAT}. It was left unchanged: upgrade Hereabouts to use it."
        )
    return int(version)


def _statements(script: str) -> Iterator[str]:
    """Splits a script, because `executescript` would commit the transaction around it."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
