"""The runner's command line. `probeproof conform` and `probeproof try` hand over to it."""

import signal
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from itertools import takewhile
from typing import NoReturn

from ..util.errors import RunnerError
from ..util.terminal import note, printable
from . import bisect, conform, try_probes

# Each module has SUMMARY, EXAMPLE, add_options(parser) and run(options).
COMMANDS = {"conform": conform, "try": try_probes}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def main(arguments: Sequence[str]) -> int:
    # Not from the parsed options, since git would take a mistake in those for a bad commit too.
    if "--bisect" in takewhile("--".__ne__, arguments):
        return bisect.skip_failures(lambda: _main(arguments))
    return _main(arguments)


def _main(arguments: Sequence[str]) -> int:
    parser = _Parser(prog="probeproof", allow_abbrev=False)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in COMMANDS.items():
        module.add_options(commands.add_parser(
            name, help=module.SUMMARY, description=module.SUMMARY, allow_abbrev=False,
            epilog=f"Example: probeproof {name} {module.EXAMPLE}"))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        options = parser.parse_args(arguments)
        # With stdout closed, Python drops all output without an error.
        if sys.stdout is None:
            raise RunnerError("cannot write the output: stdout is closed")
        return int(COMMANDS[options.command].run(options))
    except (RunnerError, OSError) as error:
        note(f"probeproof: {error}")
        return error.exit_code if isinstance(error, RunnerError) else RunnerError.exit_code
    except KeyboardInterrupt:
        note("probeproof: interrupted")
        return 128 + signal.SIGINT
