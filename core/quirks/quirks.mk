# docs/quirks.md describes this target.
.PHONY: check-quirks
COMPILERS ?= gcc clang

check-quirks: all
	QUIRK_COMPILERS='$(COMPILERS)' $(GUEST_PYTEST) -rs cases/live/test_quirks.py
