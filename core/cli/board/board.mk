# probeproof-trace: the static program that only runs plans. docs/trace.md says how to build it.
.PHONY: $(BUILD)/probeproof-trace

BOARD_MAIN := core/cli/board/main.c
CLI_SOURCES := $(filter-out $(BOARD_MAIN),$(CLI_SOURCES))
STATIC_CFLAGS ?= -Os -ffunction-sections -fdata-sections -fno-asynchronous-unwind-tables \
	-fno-unwind-tables
STATIC_BUILD = $(BUILD)/$(shell $(CC) -dumpmachine)

# From an archive, the linker takes only the parts of the command that are used.
$(BUILD)/static/libcli.a: $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out %/main.c,$(CLI_SOURCES)))
	@mkdir -p $(@D)
	$(RM) $@
	$(AR) qcs $@ $^

$(BUILD)/static/probeproof-trace: $(BUILD)/obj/$(BOARD_MAIN:.c=.o) $(BUILD)/static/libcli.a $(LIB)
	$(LINK) -static -s -Wl,--gc-sections,--wrap=dlopen,--defsym=__wrap_dlopen=pp_load_nothing \
		$(LIB_LIBS) -lz

$(BUILD)/probeproof-trace:
	$(MAKE) BUILD=$(STATIC_BUILD) LIBBPF=no CFLAGS='$(STATIC_CFLAGS)' \
		$(STATIC_BUILD)/static/probeproof-trace
	cp $(STATIC_BUILD)/static/probeproof-trace $@

-include $(BUILD)/obj/$(BOARD_MAIN:.c=.d)
