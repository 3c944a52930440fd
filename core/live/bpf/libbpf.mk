# libbpf 1.0 or later is optional: `make LIBBPF=no` builds without it. The trial uses the build's
# own compiler and flags, so it also holds for a cross build against a sysroot.
ifndef LIBBPF
LIBBPF := $(shell echo 'int main(void) { return !libbpf_bpf_prog_type_str(0); }' | \
	$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -include bpf/libbpf.h -x c -o /dev/null - \
	-lbpf -lelf -lz 2>/dev/null && echo yes || echo no)
endif

ifeq ($(LIBBPF),yes)
PP_CPPFLAGS += -DPP_HAVE_LIBBPF
LIB_LIBS := -lbpf $(LIB_LIBS)
else ifneq ($(LIBBPF),no)
$(error LIBBPF must be yes or no)
endif

# A changed answer rebuilds the sources that ask for it.
LIBBPF_USERS := $(shell grep -l PP_HAVE_LIBBPF $(LIB_SOURCES) $(CLI_SOURCES) $(UNIT_SOURCES))
$(LIBBPF_USERS:%.c=$(BUILD)/obj/%.o): $(BUILD)/libbpf

.PHONY: libbpf-answer
$(BUILD)/libbpf: libbpf-answer
	@mkdir -p $(@D)
	@echo $(LIBBPF) | cmp -s - $@ || echo $(LIBBPF) > $@
