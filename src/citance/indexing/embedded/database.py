"""The SQLite file itself: connections, transactions, errors and the format version."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from citance.core.errors import LibraryError

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"CTNC")


class Database:
    def __init__(self, path: Path, schema: str) -> None:
        self.path = path
        self._idle: list[sqlite3.Connection] = []
        try:
            if not self.select("SELECT 1 FROM sqlite_master"):
                self._create(schema)
            self._check_format()
        except LibraryError:
            self.close()
            raise

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """A connection that no other thread is using, with SQLite's errors turned into ours."""
        try:
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            try:
                yield connection
            finally:
                self._idle.append(connection)
        except sqlite3.OperationalError as error:
            raise LibraryError(
                f"Cannot use {self.path}: {error}. Check that the disk has space and that you may write there."
            ) from error
        except sqlite3.DatabaseError as error:
            raise LibraryError(
                f"{self.path} is damaged: {error}. Restore it from a backup, or add the papers to a new library."
            ) from error

    @contextmanager
    def transaction(self, writes: bool = True) -> Iterator[sqlite3.Connection]:
        with self.connection() as connection, connection:
            connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield connection

    def select(self, sql: str, *parameters: object) -> list[Any]:
        with self.connection() as connection:
            return connection.execute(sql, parameters).fetchall()

    def _connect(self) -> sqlite3.Connection:
        # A reader in WAL mode makes two files. Where it may not, and no writer has, it reads the file as it lies.
        frozen = not os.access(self.path.parent, os.W_OK) and not Path(f"{self.path}-wal").exists()
        address = self.path.absolute().as_uri() + "?immutable=1" * frozen
        made = sqlite3.connect(address, timeout=60, isolation_level=None, check_same_thread=False, uri=True)
        try:
            made.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -16384"
            )
        except sqlite3.Error:
            made.close()
            raise
        return made

    def _check_format(self) -> None:
        if self.select("PRAGMA application_id")[0][0] != _APPLICATION_ID:
            raise LibraryError(f"{self.path} is not a Citance library. Choose another folder.")
        if (version := self.select("PRAGMA user_version")[0][0]) > FORMAT_VERSION:
            raise LibraryError(
                f"{self.path} has format version {version}, and this Citance reads up to {FORMAT_VERSION}. "
                "Upgrade Citance; the library was not changed."
            )

    def _create(self, schema: str) -> None:
        from filelock import FileLock

        # SQLite does not wait its turn to change the journal mode.
        with FileLock(self.path.with_name("citance-index.lock")):
            if self.select("SELECT 1 FROM sqlite_master"):
                return  # another process created it meanwhile
            self.select("PRAGMA journal_mode = WAL")
            with self.transaction() as connection:
                for statement in schema.split(";"):
                    connection.execute(statement)
                connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
