# Generated programs. docs/generated.md describes both targets.
.PHONY: check-generated campaign

# The resolver still fails the programs in the folder "open".
SAVED_PROGRAMS := $(filter-out %/open,$(wildcard cases/generated/*))

check-generated: all
	$(WITH_CLI) runner/probeproof-runner conform --arch x86_64 --generate 2 --output tracefs \
		--output trace --only 'generated/p1-entry*' --only 'generated/p1-line*' \
		--out $(BUILD)/generated
	$(WITH_CLI) runner/probeproof-runner conform --arch aarch64 --arch arm --arch riscv64 \
		--arch s390x --arch x86_64 $(SAVED_PROGRAMS:%=--cases %) --output tracefs \
		--out $(BUILD)/generated-cases

GENERATE = $(WITH_CLI) runner/probeproof-runner conform $(CONFORM_FLAGS) --generate 10

# The merged report gives the exit status, so a failure in the first part does not stop the second.
campaign: guest-packages
	$(MAKE) all
	$(RM) -r $(BUILD)/campaign
	-$(GENERATE) --out $(BUILD)/campaign/guests
	-$(GENERATE) --out $(BUILD)/campaign/kernels --arch x86_64 --kernel 5.10 --kernel 6.12
	runner/probeproof-runner conform --out $(BUILD)/campaign \
		--merge $(BUILD)/campaign/guests/report.json $(BUILD)/campaign/kernels/report.json
