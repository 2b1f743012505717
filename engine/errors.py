"""Errors that a user can put right. Each message names the cause and the remedy."""

import errno


class FirthError(Exception):
    """The base of all errors that firth explains."""


class InputError(FirthError):
    """A file, folder or index that cannot be used."""


class UsageError(FirthError):
    """A wrong call: an option, step or name that makes no sense."""


class PutOffError(FirthError):
    """A long job that was not started, because nobody has asked for it yet."""


class QueryError(UsageError):
    """A query that cannot be answered. `column` counts characters from 1."""

    def __init__(self, problem: str, column: int | None = None) -> None:
        super().__init__(problem if column is None else f"column {column}: {problem}")
        self.problem = problem
        self.column = column


def explain(error: FirthError | OSError | MemoryError) -> str:
    """A line for the user about an error that is no fault of firth's."""
    if isinstance(error, MemoryError):
        return "out of memory; try fewer texts or a narrower query"
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"{error.strerror}; make room (`firth cache --clear` may) and try again"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
