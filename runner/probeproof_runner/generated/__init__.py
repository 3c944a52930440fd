"""`conform --generate`: runs the programs of fixtures/generator. See docs/generated.md."""

import sys

from ..paths import FIXTURES

sys.path.append(str(FIXTURES))
