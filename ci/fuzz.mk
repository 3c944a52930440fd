# `make fuzz` runs each target of cases/fuzz/ for FUZZ_SECONDS. FUZZ_TARGETS narrows the run.
.PHONY: fuzz fuzz-build

FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang
FUZZ_SOURCES := $(wildcard cases/fuzz/fuzz_*.c)
FUZZ_TARGETS ?= $(FUZZ_SOURCES:cases/fuzz/fuzz_%.c=%)

$(BUILD)/fuzz_%: $(BUILD)/obj/cases/fuzz/fuzz_%.o $(LIB)
	$(LINK) -fsanitize=fuzzer $(LIB_LIBS)

fuzz-build:
	$(MAKE) BUILD=$(BUILD)/fuzz CC='$(FUZZ_CC)' \
		CFLAGS='-O1 -gline-tables-only $(SANITIZE) -fsanitize=fuzzer-no-link' \
		$(FUZZ_TARGETS:%=$(BUILD)/fuzz/fuzz_%)

fuzz:
	@ci/setup build subjects fuzz
	$(MAKE) all fuzz-build
	PROBEPROOF='$(abspath $(CLI))' PYTHONPATH=runner:cases/offline:$(BUILD)/python /usr/bin/python3 \
		cases/fuzz/run.py $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

-include $(FUZZ_SOURCES:%.c=$(BUILD)/obj/%.d)
