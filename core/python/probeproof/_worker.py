"""A session in a process of its own, since libdw can fault on a damaged file."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import errors
from ._session import Session

START = f"import sys; sys.path.append(sys.argv[1]); from {__name__} import serve; serve()"


def serve() -> None:
    """Answers each line of stdin, until the interpreter that asks is gone."""
    session = Session()
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        try:
            answer = [None, getattr(session, method)(*arguments)]
        except errors.Error as error:
            answer = [type(error).__name__, error.args]
        except (TypeError, OverflowError) as error:
            answer = [errors.UsageError.__name__, ("usage", str(error))]
        print(json.dumps(answer), flush=True)


class Local:
    """The same interface, in this process."""

    is_alive = True

    def __init__(self) -> None:
        self._session = Session()

    def ask(self, method: str, *arguments: Any) -> Any:
        return getattr(self._session, method)(*arguments)

    def close(self) -> None:
        self._session.close()


class Worker:
    def __init__(self, directory: str) -> None:
        self._parent = os.getpid()
        # Its own session keeps a terminal's interrupt from it.
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-B", "-c", START, Path(__file__).absolute().parents[1]],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=directory, start_new_session=True)

    @property
    def is_alive(self) -> bool:
        """After a fork, it is the parent's."""
        return self._parent == os.getpid() and self._process.returncode is None

    def ask(self, method: str, *arguments: Any) -> Any:
        assert self._process.stdin and self._process.stdout
        request = json.dumps([method, *arguments]).encode() + b"\n"
        try:
            with suppress(BrokenPipeError):
                self._process.stdin.write(request)
                self._process.stdin.flush()
            line = self._process.stdout.readline()
        except BaseException:
            self.close()  # else its answer would be taken for the next one's
            raise
        if not line.endswith(b"\n"):
            raise self._explain_end()
        failure, answer = json.loads(line)
        if failure:
            raise getattr(errors, failure)(*answer)
        return answer

    def _explain_end(self) -> errors.Error:
        status = self._process.wait()
        self.close()
        if status == -signal.SIGBUS:
            return errors.EnvironmentFailure("io", "a file shrank or became unreadable in use")
        if -status in (signal.SIGSEGV, signal.SIGABRT, signal.SIGFPE, signal.SIGILL):
            return errors.EnvironmentFailure(
                "corrupt", f"reading ended in {signal.Signals(-status).name}; the file is probably "
                "damaged")
        how = f"signal {-status}" if status < 0 else f"exit status {status}"
        return errors.EnvironmentFailure("io", f"the process that reads the file ended with {how}")

    def close(self) -> None:
        if self.is_alive:
            self._process.kill()
        if self._parent == os.getpid():
            with suppress(BrokenPipeError), self._process:
                pass
