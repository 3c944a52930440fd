"""The runner's command line. `probeproof conform` and `probeproof try` hand over to it."""

import os
import signal
import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from . import conform, try_probes
from .errors import RunnerError
from .text import printable

# Each module has SUMMARY, EXAMPLE, add_options(parser) and run(options).
COMMANDS = {"conform": conform, "try": try_probes}


def main(arguments: Sequence[str]) -> int:
    parser = ArgumentParser(prog="probeproof", allow_abbrev=False)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in COMMANDS.items():
        module.add_options(commands.add_parser(
            name, help=module.SUMMARY, description=module.SUMMARY, allow_abbrev=False,
            epilog=f"Example: probeproof {name} {module.EXAMPLE}"))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Plugins that happen to be installed must not change a run.
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    os.environ.pop("PYTEST_ADDOPTS", None)
    try:
        options = parser.parse_args(arguments)
        return int(COMMANDS[options.command].run(options))
    except (RunnerError, OSError) as error:
        print(f"probeproof: {printable(str(error))}", file=sys.stderr)
        return error.exit_code if isinstance(error, RunnerError) else RunnerError.exit_code
    except KeyboardInterrupt:
        print("probeproof: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
