# `make static` uses CC and its libraries. With ARCH=NAME, it fetches Debian's for that architecture.
.PHONY: static

ifeq ($(origin ARCH),command line)
static:
	@ci/setup --arch=$(ARCH) build subjects
	PYTHONPATH=runner /usr/bin/python3 ci/static.py $(ARCH) $(BUILD)/probeproof-trace
else
static: $(BUILD)/probeproof-trace
endif
