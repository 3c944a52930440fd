"""Keeps the text of users, subjects and guests from acting on a terminal."""

import sys


def printable(text: str) -> str:
    """Escapes what a terminal would act on, or XML cannot hold."""
    return "".join(char if char.isprintable() or char in "\n\t" else ascii(char)[1:-1]
                   for char in text)


def relay(text: str) -> None:
    """Copies another program's messages to stderr, in one write since workers share it."""
    sys.stderr.write(printable(text))
    sys.stderr.flush()


def note(line: str) -> None:
    relay(f"{line}\n")
