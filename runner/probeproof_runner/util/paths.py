"""Where the runner's data lies: beside its own directory, in a checkout and when installed."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
CASES = ROOT / "cases"
FIXTURES = ROOT / "fixtures"


def probeproof() -> Path:
    """Returns the command under test."""
    return Path(os.environ.get("PROBEPROOF") or ROOT / "build" / "probeproof")
