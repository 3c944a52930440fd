"""Builds probeproof-trace with Debian's cross compiler and static libraries."""

import argparse
import shutil
import sys
from pathlib import Path

from probeproof_runner.distro.guests import ALL_GUESTS, guest_name
from probeproof_runner.host.product import built
from probeproof_runner.util.errors import RunnerError


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("arch", type=guest_name,
                        choices=[arch for arch, guest in ALL_GUESTS.items() if guest.debian_arch])
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    try:
        options.output.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(built(ALL_GUESTS[options.arch], "probeproof-trace"), options.output)
    except (RunnerError, OSError) as error:
        print(f"static: {error}", file=sys.stderr)
        return 3
    return 0


if __name__ == "__main__":
    sys.exit(main())
