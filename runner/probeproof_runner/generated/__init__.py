"""`conform --generate`: runs the programs of fixtures/generator. See docs/generated.md."""

import sys

from ..util.paths import FIXTURES

sys.path.append(str(FIXTURES))
