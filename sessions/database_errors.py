"""Says why the database failed, and what to do about it."""

import contextlib
import errno
import shutil
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from toolchains import SetupError
from toolchains.limits import MB

_FULL = "its disk is full. Make room there, and try again. Nothing that was stored is lost"
_READ_ONLY = "it is read-only. Allow writing to its folder and all that is in it"
_DAMAGED = (
    "it is damaged, and has been left as it is. "
    "Restore a copy, or set PAIRCODER_HOME to another folder"
)
_CAUSES = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_BUSY: "another program keeps it locked. Close that one, and try again",
    sqlite3.SQLITE_TOOBIG: "it holds no file over 1,000 MB",
}
_PRIMARY_CODE = 0xFF


@contextlib.contextmanager
def explained(database: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, OSError) as error:
        cause = _cause(error, database.parent)
        raise SetupError(f"The database {database} cannot be used: {cause}.") from error


def _cause(error: Exception, folder: Path) -> str:
    if known := _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE):
        return known
    if isinstance(error, OSError) and error.errno in (errno.EROFS, errno.EACCES):
        return _READ_ONLY
    # With no room for its `-shm` file, SQLite only speaks of an I/O error.
    return _FULL if folder.is_dir() and shutil.disk_usage(folder).free < MB else str(error)
