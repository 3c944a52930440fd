# The targets that boot guests. ARCH="s390x arm" narrows them, and CONFORM_FLAGS adds flags.
# Each compiles in a second make, which starts once the missing packages are installed.
.PHONY: conform check check-kernel check-runner guest-packages

# ARCH in the environment is usually meant for a kernel build.
ARCH_FLAGS := $(if $(filter command line,$(origin ARCH)),$(addprefix --arch=,$(ARCH)))
WITH_CLI = PROBEPROOF='$(abspath $(CLI))'
CONFORM = $(WITH_CLI) runner/probeproof-runner conform $(ARCH_FLAGS) $(CONFORM_FLAGS)
GUEST_PYTEST = $(WITH_CLI) PYTHONPATH='$(CURDIR)/runner' /usr/bin/python3 -m pytest -q -n auto \
	--dist loadscope -p probeproof_runner.testing $(ARCH_FLAGS)
# Runs the pytest files of a directory, if it has any.
guest_tests = $(if $(wildcard $(1)/test_*.py),$(GUEST_PYTEST) $(1))

guest-packages:
	@ci/setup build subjects guests test package

conform:
	@ci/setup build subjects guests
	$(MAKE) all
	$(CONFORM) --out $(BUILD)/conform

check: guest-packages
	$(MAKE) all check-quick
	$(MAKE) check-runner insn-oracles check-generated
	$(call guest_tests,cases/live)
	$(call guest_tests,cases/library)
	$(CONFORM) --out $(BUILD)/conform

check-runner: all
	$(call guest_tests,runner/tests)

check-kernel: guest-packages
	$(MAKE) all insn-oracles
	$(call guest_tests,cases/kernel)
	$(CONFORM) --out $(BUILD)/conform-kernel --cases cases/kernel
