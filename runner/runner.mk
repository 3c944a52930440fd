# The targets that boot guests. ARCH="s390x arm" narrows them, and CONFORM_FLAGS adds flags.
# Each compiles in a second make, which starts once the missing packages are installed.
.PHONY: conform check check-kernel check-runner guest-packages

# ARCH in the environment is usually meant for a kernel build.
ARCH_FLAGS := $(if $(filter command line,$(origin ARCH)),$(addprefix --arch=,$(ARCH)))
WITH_CLI = PROBEPROOF='$(abspath $(CLI))'
CONFORM = $(WITH_CLI) runner/probeproof-runner conform $(ARCH_FLAGS) $(CONFORM_FLAGS)
GUEST_PYTEST = $(WITH_CLI) PYTHONPATH='$(CURDIR)/runner' /usr/bin/python3 -m pytest -q -n auto \
	--dist loadscope --rootdir=. -p probeproof_runner.testing $(ARCH_FLAGS)

# The command finds the runner through this link, wherever BUILD is.
all $(CLI): | $(BUILD)/runner
$(BUILD)/runner:
	@mkdir -p $(@D) && ln -sfnr runner $@

guest-packages:
	@ci/setup build subjects guests optional test package

conform:
	@ci/setup $(ARCH_FLAGS) build subjects guests
	$(MAKE) all
	$(CONFORM) --out $(BUILD)/conform

check: guest-packages
	$(MAKE) all check-quick
	$(MAKE) insn-oracles check-generated
	$(GUEST_PYTEST) cases/live cases/library runner/tests
	$(CONFORM) --out $(BUILD)/conform

check-runner: all
	$(GUEST_PYTEST) runner/tests

check-kernel: guest-packages
	$(MAKE) all insn-oracles
	$(GUEST_PYTEST) cases/kernel
	$(CONFORM) --out $(BUILD)/conform-kernel --cases cases/kernel
