"""Opens the database, SQLite in the state folder or PostgreSQL, and gives out transactions."""

import datetime as dt
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url
from sqlmodel import Session

from ledger_agents.domain.errors import Refusal
from ledger_agents.settings import PREFIX, Settings
from ledger_agents.store import schema


def timestamp() -> str:
    return dt.datetime.now(dt.UTC).isoformat(timespec="seconds")


SQLITE_FILE = "ledger-agents.db"
WAIT_SECONDS = 60  # for another writer
CONNECT_SECONDS = 10
FROZEN_SECONDS = 20  # PostgreSQL drops a writer that falls silent for this long, so that it holds up no other
_KEPT_LOG_BYTES = 2**20  # or a server would keep SQLite's write-ahead log as large as its largest run
_WRITER_LOCK = 0x4C45444745524147  # the advisory lock's number: "LEDGERAG"
_IDS_AT_ONCE = 5000  # databases limit a query's parameters
_CALLERS_ERRORS = (exc.IntegrityError, exc.DataError)


class Store:
    def __init__(self, home: Path, engine: Engine) -> None:
        self.home = home
        self.engine = engine
        self._thread = threading.local()

    @classmethod
    def open(cls, settings: Settings, *, upgrade: bool = True) -> Self:
        """Opens the database, and creates or upgrades its tables. Only Alembic's own command turns `upgrade` off."""
        home = settings.home.expanduser().absolute()
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not any(home.iterdir()):  # a folder that holds other files keeps its permissions
                with suppress(PermissionError):
                    home.chmod(0o700)
            store = cls(home, _postgres(settings.database_url) if settings.database_url else _sqlite(home))
            with store.reading() as session:
                current = schema.is_current(session.connection(), store.name)
            if upgrade and not current:
                store._upgrade()
        except OSError as error:
            remedy = f"Set {PREFIX}HOME to a folder that you can write to."
            raise Refusal("bad-home", f"{error.filename or home}: {error.strerror}. {remedy}") from None
        return store

    @property
    def is_sqlite(self) -> bool:
        return self.engine.dialect.name == "sqlite"

    @property
    def name(self) -> str:
        """The database's path or address, without credentials."""
        url = self.engine.url
        if self.is_sqlite:
            return str(url.database)
        return f"postgresql://{url.host or url.query.get('host', '')}:{url.port or 5432}/{url.database or ''}"

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._failures_explained(), Session(self.engine, expire_on_commit=False) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """Opens a durable transaction. Writers take turns on both databases, so what a writer has read stays true."""
        if getattr(self._thread, "writing", False):
            raise RuntimeError("A transaction inside another would wait for itself. Pass the session on.")
        self._thread.writing = True
        try:
            with self.reading() as session, session.begin():
                self._take_turn(session.connection())
                yield session
        finally:
            self._thread.writing = False

    def close(self) -> None:
        self.engine.dispose()

    def _take_turn(self, connection: Connection) -> None:
        if self.is_sqlite:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql(
                f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s';"
                f"SET LOCAL idle_in_transaction_session_timeout = '{FROZEN_SECONDS}s';"
                f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})"
            )

    def _upgrade(self) -> None:
        if self.is_sqlite:
            from filelock import FileLock

            # SQLite does not wait for others when it changes its journal mode.
            with FileLock(self.home / "upgrade.lock", mode=0o600), self.reading() as session:
                session.connection().exec_driver_sql("PRAGMA journal_mode = WAL")
        with self.writing() as session:
            if not schema.is_current(session.connection(), self.name):
                schema.upgrade(session.connection())

    @contextmanager
    def _failures_explained(self) -> Iterator[None]:
        try:
            yield
        except _CALLERS_ERRORS:
            raise
        except exc.DBAPIError as error:
            reason = str(error.orig).strip().partition("\n")[0]
            remedy = (
                "Check its disk. If it is damaged, restore it or move it away; the ledgers do not depend on it."
                if self.is_sqlite
                else f"Check the server and {PREFIX}DATABASE_URL."
            )
            raise Refusal("database-failed", f"The database {self.name} failed: {reason}. {remedy}") from error


def batches(ids: Sequence[str]) -> list[Sequence[str]]:
    """Splits the ids into lists that are short enough for a query."""
    return [ids[start : start + _IDS_AT_ONCE] for start in range(0, len(ids), _IDS_AT_ONCE)]


def private_database(path: Path) -> URL:
    """Creates a SQLite file that only its owner can read, unless it exists, and returns its URL."""
    if not path.exists():  # closing a database that this process has open would drop SQLite's locks
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))  # SQLite gives its side files the same mode
    return URL.create("sqlite", database=str(path))


def _sqlite(home: Path) -> Engine:
    engine = create_engine(
        private_database(home / SQLITE_FILE),
        connect_args={"timeout": WAIT_SECONDS},
        max_overflow=-1,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, _: object) -> None:
        connection.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON")
        connection.execute(f"PRAGMA journal_size_limit = {_KEPT_LOG_BYTES}")

    return engine


def _postgres(address: str) -> Engine:
    try:
        url = make_url(address)
    except (exc.ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres") or "@" in (url.host or ""):
        # The value is not repeated, because it may hold a password.
        raise Refusal(
            "bad-setting",
            f"{PREFIX}DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/DATABASE, with %40 for an @ in the "
            "password. Unset it to use SQLite.",
        )
    defaults = {"connect_timeout": str(CONNECT_SECONDS), "client_encoding": "utf8"}
    url = url.set(drivername="postgresql+psycopg", query={**defaults, **url.query})
    # Each statement must see what the writer before it committed, whatever the server's default.
    return create_engine(url, isolation_level="READ COMMITTED", pool_pre_ping=True, hide_parameters=True)
