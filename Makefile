# `make` builds the libraries, the Python package and the command under $(BUILD), and installs nothing.
BUILD ?= build
CFLAGS ?= -O2 -g
# A newer compiler may warn where ours did not, so only CI sets this to -Werror.
WERROR ?=
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all

PP_CPPFLAGS := -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I. -Icore -Icore/include
PP_CFLAGS := -std=gnu11 -pthread -fPIC -fvisibility=hidden -fno-semantic-interposition \
	-Wall -Wextra -Wshadow -Wmissing-prototypes $(WERROR)
LIB_LIBS := -ldw -lelf -liberty -ldeflate -ljansson

# $(call below,FOLDERS,GLOB) gives the matching files at any depth.
below = $(foreach folder,$(1),$(wildcard $(folder)/$(2)) \
	$(call below,$(patsubst %/.,%,$(wildcard $(folder)/*/.)),$(2)))

CLI_SOURCES := $(sort $(call below,core/cli,*.c))
LIB_SOURCES := $(filter-out $(CLI_SOURCES),$(sort $(call below,core arch,*.c)))
UNIT_SOURCES := $(wildcard cases/unit/test_*.c)

LIB := $(BUILD)/libprobeproof.a
# Only `make install` adds libprobeproof.so, so that -L$(BUILD) -lprobeproof stays static.
SONAME := libprobeproof.so.0
SHARED_LIB := $(BUILD)/$(SONAME)
CLI := $(BUILD)/probeproof

.PHONY: all clean check-quick check-unit check-sanitized check-offline print-cflags
.DELETE_ON_ERROR:
.SECONDARY:

all: $(LIB) $(SHARED_LIB) $(CLI)

# Optional dependencies, the runner's targets and packaging each add to the variables above.
include $(sort $(call below,core,*.mk)) $(wildcard runner/*.mk ci/*.mk)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
LINK = $(CC) $(PP_CFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $^
UNIT_TESTS := $(UNIT_SOURCES:cases/unit/%.c=$(BUILD)/unit/%)

$(BUILD)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(PP_CPPFLAGS) $(CPPFLAGS) $(PP_CFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(LIB): $(call objects,$(LIB_SOURCES))
	$(RM) $@
	$(AR) qcs $@ $^

$(SHARED_LIB): $(call objects,$(LIB_SOURCES)) core/api/probeproof.map
	$(CC) $(PP_CFLAGS) $(CFLAGS) $(LDFLAGS) -shared -o $@ $(filter %.o,$^) $(LIB_LIBS) \
		-Wl,-soname,$(SONAME) -Wl,--version-script=core/api/probeproof.map

$(CLI): $(call objects,$(CLI_SOURCES)) $(LIB)
	$(LINK) $(LIB_LIBS)

# It links only while the command needs nothing but base/ and what the library exports.
$(BUILD)/probeproof-shared: $(call objects,$(CLI_SOURCES) $(wildcard core/base/*.c)) $(SHARED_LIB)
	$(LINK) $(LIB_LIBS) '-Wl,-rpath,$$ORIGIN'

$(BUILD)/unit/%: $(BUILD)/obj/cases/unit/%.o $(LIB)
	@mkdir -p $(@D)
	$(LINK) -lcmocka $(LIB_LIBS)

check-unit: $(UNIT_TESTS)
	@set -e; for test in $^; do echo "$$test"; "$$test"; done

check-sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g $(SANITIZE)' check-unit

check-offline: $(CLI) $(BUILD)/probeproof-shared
	PROBEPROOF=$(abspath $(CLI)) /usr/bin/python3 -m pytest -q -n auto cases/offline

check-quick: check-unit check-offline

# For clang-tidy and editors.
print-cflags:
	@echo $(PP_CPPFLAGS) $(PP_CFLAGS)

clean:
	$(RM) -r $(BUILD)

-include $(patsubst %.o,%.d,$(call objects,$(LIB_SOURCES) $(CLI_SOURCES) $(UNIT_SOURCES)))
