"""The paths of the runner's data, which are the same relative to it once it is installed."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
CASES = ROOT / "cases"
FIXTURES = ROOT / "fixtures"


def probeproof() -> Path:
    """Returns the command under test."""
    return Path(os.environ.get("PROBEPROOF") or ROOT / "build" / "probeproof")
