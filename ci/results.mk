# docs/results.md, from the outputs that the measuring targets leave under $(BUILD).
.PHONY: results conform-perf

RESULTS = PYTHONPATH=runner /usr/bin/python3 -B ci/results/results.py --build '$(BUILD)'

results:
	$(RESULTS)

# Grades perf on the same cases. It fails many, so its exit status says nothing.
conform-perf: guest-packages
	$(MAKE) all
	-$(CONFORM) --resolver 'perf probe' --out $(BUILD)/conform-perf

# Each run first notes its commit and machine, since its output does not say.
conform check: stamp-conform
conform-perf: stamp-conform-perf
campaign: stamp-campaign
programs: stamp-programs
bench: stamp-bench
bench-trace: stamp-bench-trace
bench-values: stamp-bench-values
coverage: stamp-coverage

stamp-%:
	@ci/results/stamp '$(BUILD)/$*.stamp'
