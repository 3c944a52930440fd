"""The library's errors as exceptions."""


class Error(Exception):
    """`reason` is a code such as "optimized-out", and `hint` a way out such as "give-btf"."""

    def __init__(self, reason: str, message: str, hint: str | None = None) -> None:
        super().__init__(reason, message, hint)
        self.reason = reason
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} [{self.reason}]"


class Refusal(Error):
    """The place or the value cannot be probed."""


class UsageError(Error):
    """The request is malformed."""


class EnvironmentFailure(Error):
    """A file is unreadable or damaged, a tool is missing, or permission is lacking."""


# By enum pp_reason_class.
CLASSES: dict[int, type[Error]] = {1: Refusal, 2: UsageError, 3: EnvironmentFailure}
