"""Runs the campaign of docs/generated.md, or a share of it. Other options go to `conform`."""

import re
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path

from parts import Part, plan, seeds_of
from summary import summarise

from probeproof_runner.distro.guests import ALL_GUESTS, GUESTS, guest_name
from probeproof_runner.report.stored import read_report
from probeproof_runner.util.errors import RunnerError, UsageError
from probeproof_runner.util.paths import ROOT
from probeproof_runner.util.process import output
from probeproof_runner.util.terminal import note


def _shard(text: str) -> slice:
    found = re.fullmatch(r"(\d+)/(\d+)", text.strip())
    if not (found and 1 <= int(found[1]) <= int(found[2])):
        raise ArgumentTypeError(f"'{text}' is not K/N, with K from 1 to N")
    return slice(int(found[1]) - 1, None, int(found[2]))


def _pair(text: str) -> tuple[str, str]:
    if not (found := re.fullmatch(r"(gcc[^,]*),(clang[^,]*)", text)):
        raise ArgumentTypeError(f"'{text}' is not a pair such as gcc-12,clang-19")
    return found[1], found[2]


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="campaign", description=__doc__, allow_abbrev=False)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--seeds", type=int, nargs="*", default=[])
    parser.add_argument("--compilers", type=_pair, nargs="*", default=[])
    parser.add_argument("--kernels", nargs="*", default=[])
    parser.add_argument("--arch", action="append", type=guest_name, choices=list(ALL_GUESTS))
    parser.add_argument("--jobs")
    parser.add_argument("--shard", type=_shard)
    parser.add_argument("--run-nothing", action="store_true")
    return parser


def _commit() -> str:
    try:
        return output(["git", "rev-parse", "HEAD"], cwd=ROOT)
    except RunnerError:
        raise UsageError("there is no commit to take seeds from; set CAMPAIGN_SEEDS") from None


def _run(parts: Sequence[Part], jobs: str | None) -> None:
    for number, part in enumerate(parts, 1):
        note(f"campaign: part {number} of {len(parts)}, {part}{': done before' * part.is_done}")
        if not part.is_done:
            part.run(["--jobs", jobs] if jobs else [])


def _campaign(options: Namespace, flags: Sequence[str]) -> int:
    parts = plan(options.out, options.seeds or seeds_of(_commit()),
                 options.compilers or [("gcc", "clang")],
                 list(dict.fromkeys(options.arch or GUESTS)), options.kernels, flags)
    if not options.run_nothing:
        _run(own := parts[options.shard or slice(None)], options.jobs)
        if options.shard:
            if missing := [part for part in own if not part.is_done]:
                raise RunnerError(f"not done: {', '.join(map(str, missing))}")
            return any(read_report(part.report).totals()["failed"] for part in own)
    return summarise(options.out, parts)


def main() -> int:
    try:
        return _campaign(*_parser().parse_known_args())
    except (RunnerError, OSError) as error:
        note(f"campaign: {error}")
        return getattr(error, "exit_code", RunnerError.exit_code)
    except KeyboardInterrupt:
        note("campaign: interrupted; the same command goes on from here")
        return 128 + signal.SIGINT


if __name__ == "__main__":
    sys.exit(main())
