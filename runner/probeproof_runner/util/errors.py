"""Failures that end a command, each with its exit code."""


class RunnerError(Exception):
    """The environment failed: a missing tool, a failed download, a lost guest."""

    exit_code = 3


class UsageError(RunnerError):
    """The user's arguments or case files are wrong."""

    exit_code = 2


class Refused(RunnerError):
    """What was asked for cannot be done, or went wrong in the guest."""

    exit_code = 1
