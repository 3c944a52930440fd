# BENCH_FLAGS narrows the run: ci/bench/bench.py --help lists the flags.
.PHONY: bench

$(BUILD)/bench_floor: $(BUILD)/obj/ci/bench/floor.o $(LIB)
	$(LINK) $(LIB_LIBS)

bench:
	@ci/setup build bench
	$(MAKE) all $(BUILD)/bench_floor
	PROBEPROOF='$(abspath $(CLI))' PYTHONPATH=runner /usr/bin/python3 ci/bench/bench.py \
		--save $(BUILD)/bench.md $(BENCH_FLAGS)

-include $(BUILD)/obj/ci/bench/floor.d
