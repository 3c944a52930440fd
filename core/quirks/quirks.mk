# docs/quirks.md describes this target.
.PHONY: check-quirks
COMPILERS ?= gcc clang

check-quirks: all
	QUIRK_COMPILERS='$(COMPILERS)' $(GUEST_PYTEST) -rs cases/live/test_quirks.py

.PHONY: reproduce
KERNELS ?= 6.1

reproduce:
	PYTHONPATH=runner /usr/bin/python3 -B ci/reproduce.py --compilers $(COMPILERS) \
		--kernels $(KERNELS) --only $(FAULTS:%='%')
