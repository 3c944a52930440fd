# Generated programs. docs/generated.md describes both targets.
.PHONY: check-generated campaign

check-generated: all
	$(WITH_CLI) runner/probeproof-runner conform --arch x86_64 --generate 2 --output tracefs \
		--output trace --only 'generated/p1-entry*' --only 'generated/p1-line*' \
		--out $(BUILD)/generated
	$(WITH_CLI) runner/probeproof-runner conform --arch aarch64 --arch arm --arch riscv64 \
		--arch s390x --arch x86_64 --arch i386 --cases cases/generated --output tracefs \
		--out $(BUILD)/generated-cases

CAMPAIGN_SEEDS = $$(shuf -i 10000-999999 -n 3)
CAMPAIGN_PROGRAMS = 10
# Those that x86_64 boots besides its usual one.
CAMPAIGN_KERNELS = 5.10 6.12
GENERATE = $(WITH_CLI) runner/probeproof-runner conform $(CONFORM_FLAGS) \
	--generate $(CAMPAIGN_PROGRAMS) --seed $$seed

# The merged reports give the exit status, so a part that fails does not stop the others.
campaign: guest-packages
	$(MAKE) all
	$(RM) -r $(BUILD)/campaign
	seeds="$(CAMPAIGN_SEEDS)" status=0; for seed in $$seeds; do \
		out=$(BUILD)/campaign/$$seed; \
		$(GENERATE) --out $$out/guests; \
		$(if $(CAMPAIGN_KERNELS),$(GENERATE) --out $$out/kernels --arch x86_64 \
			$(CAMPAIGN_KERNELS:%=--kernel %);) \
		runner/probeproof-runner conform --out $$out --merge $$out/guests/report.json \
			$(if $(CAMPAIGN_KERNELS),$$out/kernels/report.json) || status=$$?; \
	done; echo $$seeds >$(BUILD)/campaign/seeds; exit $$status
