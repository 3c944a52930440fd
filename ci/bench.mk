# BENCH_FLAGS narrows the run: ci/bench/bench.py --help lists the flags.
.PHONY: bench bench-trace bench-values

$(BUILD)/bench_floor: $(BUILD)/obj/ci/bench/floor.o $(LIB)
	$(LINK) $(LIB_LIBS)

bench:
	@ci/setup build bench
	$(MAKE) all $(BUILD)/bench_floor
	PROBEPROOF='$(abspath $(CLI))' PYTHONPATH=runner /usr/bin/python3 ci/bench/bench.py \
		--save $(BUILD)/bench.md $(BENCH_FLAGS)

bench-trace:
	@ci/setup --arch=x86_64 build subjects guests
	PYTHONPATH=runner /usr/bin/python3 ci/bench/trace.py --save $(BUILD)/bench-trace.md

bench-values:
	@ci/setup --arch=x86_64 build subjects bench
	$(MAKE) all
	PYTHONPATH=runner:$(BUILD)/python /usr/bin/python3 ci/bench/values.py \
		--save $(BUILD)/bench-values.md

-include $(BUILD)/obj/ci/bench/floor.d
