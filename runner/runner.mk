# The targets that boot guests. ARCH="s390x arm" narrows them, KERNEL=sid chooses their kernels, and
# CONFORM_FLAGS adds flags.
# Each compiles in a second make, which starts once the missing packages are installed.
.PHONY: conform check check-kernel check-runner guest-packages

# In the environment, these are usually meant for a kernel build.
from_command_line = $(if $(filter command line,$(origin $(1))),$($(1)))
ARCH_FLAGS := $(addprefix --arch=,$(call from_command_line,ARCH))
GUEST_FLAGS := $(ARCH_FLAGS) $(addprefix --kernel=,$(call from_command_line,KERNEL))
WITH_CLI = PROBEPROOF='$(abspath $(CLI))'
CONFORM = $(WITH_CLI) runner/probeproof-runner conform $(GUEST_FLAGS) $(CONFORM_FLAGS)
GUEST_PYTEST = $(WITH_CLI) PYTHONPATH='$(CURDIR)/runner' /usr/bin/python3 -m pytest -q -n auto \
	--dist loadscope --rootdir=. -p probeproof_runner.testing $(GUEST_FLAGS)

# The command finds the runner through this link, wherever BUILD is.
all $(CLI): | $(BUILD)/runner
$(BUILD)/runner:
	@mkdir -p $(@D) && ln -sfnr runner $@

guest-packages:
	@ci/setup build subjects guests kernels optional test package

conform:
	@ci/setup $(ARCH_FLAGS) build subjects guests $(if $(filter --arch=ppc64,$(ARCH_FLAGS)),kernels)
	$(MAKE) all
	$(CONFORM) --out $(BUILD)/conform

check: guest-packages
	$(MAKE) all check-quick
	$(MAKE) insn-oracles check-generated
	$(GUEST_PYTEST) cases/live cases/library cases/released runner/tests
	$(CONFORM) --out $(BUILD)/conform

check-runner: all
	$(GUEST_PYTEST) runner/tests

check-kernel: guest-packages
	$(MAKE) all insn-oracles
	$(GUEST_PYTEST) cases/kernel
	$(CONFORM) --out $(BUILD)/conform-kernel --cases cases/kernel
