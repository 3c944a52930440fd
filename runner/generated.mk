# Generated programs. docs/generated.md describes both targets.
.PHONY: check-generated campaign

# Sites of seed 1 with what the written cases lack: markers that follow their calls, a block that
# starts at an entry and hides a parameter, a prologue that is marked as ended too early, and a
# 64-bit constant with no type in 32-bit DWARF.
RARE_SITES := p6-line352 p6-line536 p6-entry515 p7-entry1526 p1-entry1104 p5-line412

check-generated: all
	$(WITH_CLI) runner/probeproof-runner conform --arch arm --arch riscv64 --generate 8 \
		$(RARE_SITES:%=--only 'generated/%/*') --out $(BUILD)/generated-rare
	$(WITH_CLI) runner/probeproof-runner conform --arch x86_64 --generate 2 --out $(BUILD)/generated
	$(WITH_CLI) runner/probeproof-runner conform --arch aarch64 --arch arm --arch riscv64 \
		--cases cases/generated --output tracefs --out $(BUILD)/generated-cases

GENERATE = $(WITH_CLI) runner/probeproof-runner conform $(CONFORM_FLAGS) --generate 10

# The merged report gives the exit status, so a failure in the first part does not stop the second.
campaign: guest-packages
	$(MAKE) all
	$(RM) -r $(BUILD)/campaign
	-$(GENERATE) --out $(BUILD)/campaign/guests
	-$(GENERATE) --out $(BUILD)/campaign/kernels --arch x86_64 --kernel 5.10 --kernel 6.12
	runner/probeproof-runner conform --out $(BUILD)/campaign \
		--merge $(BUILD)/campaign/guests/report.json $(BUILD)/campaign/kernels/report.json
