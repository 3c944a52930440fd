# Generated programs. docs/generated.md describes these targets.
.PHONY: check-generated campaign campaign-report

check-generated: all
	$(WITH_CLI) runner/probeproof-runner conform --arch x86_64 --generate 2 --output tracefs \
		--output trace --only 'generated/p1-entry*' --only 'generated/p1-line*' \
		--out $(BUILD)/generated
	$(WITH_CLI) runner/probeproof-runner conform --arch aarch64 --arch arm --arch riscv64 \
		--arch s390x --arch x86_64 --arch i386 --arch ppc64le --cases cases/generated \
		--output tracefs --output trace --out $(BUILD)/generated-cases $(CONFORM_FLAGS)

# Without any, the commit gives them.
CAMPAIGN_SEEDS =
CAMPAIGN_PROGRAMS = 10
# Those that x86_64 boots besides its usual one.
CAMPAIGN_KERNELS = 5.10 6.12
# The seeds take these pairs in turn. Only Debian 12 has them all.
CAMPAIGN_COMPILERS = $(if $(shell grep -sx VERSION_CODENAME=bookworm /etc/os-release), \
	gcc-11$(comma)clang-14 gcc-12$(comma)clang-19 gcc-12$(comma)clang-22)
# K/N runs only every Nth part, from the Kth on.
CAMPAIGN_SHARD =
comma = ,
CAMPAIGN = $(WITH_CLI) PYTHONPATH=runner:fixtures /usr/bin/python3 -B ci/campaign/campaign.py \
	--seeds $(CAMPAIGN_SEEDS) --kernels $(CAMPAIGN_KERNELS) --compilers $(CAMPAIGN_COMPILERS) \
	--out '$(BUILD)/campaign' --generate $(CAMPAIGN_PROGRAMS) $(ARCH_FLAGS) $(CONFORM_FLAGS)

campaign:
	@ci/setup $(ARCH_FLAGS) build subjects guests $(if $(strip $(CAMPAIGN_COMPILERS)),campaign)
	$(MAKE) all
	$(CAMPAIGN) $(addprefix --shard=,$(CAMPAIGN_SHARD))

campaign-report:
	$(CAMPAIGN) --run-nothing
