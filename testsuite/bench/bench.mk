# Benchmarks; docs/benchmarks.md describes the variables.
.PHONY: bench demo
PACKAGES_bench := gcc-12-source binutils libopenblas-dev
PACKAGES_lint += libopenblas-dev

BENCH = $(PYTHON) -m testsuite.bench --cc '$(CC)' --plugin $(PLUGIN) --build $(BUILD)/bench
bench_option = $(if $(strip $(2)),--$(1) $(foreach word,$(2),'$(word)'))

bench: all $(if $(filter tsvc,$(or $(SUITES),tsvc)),$(GCC_SOURCE)) ## measure speed-ups; choose with SUITES, KERNELS, LEVELS, PEERS
	@$(BENCH) --tsvc $(GCC_SOURCE)/gcc/testsuite/gcc.dg/vect/tsvc \
	  $(call bench_option,suites,$(SUITES)) $(call bench_option,kernels,$(KERNELS)) \
	  $(call bench_option,sizes,$(SIZES)) $(call bench_option,lengths,$(LENGTHS)) \
	  $(call bench_option,levels,$(LEVELS)) $(call bench_option,shapes,$(SHAPES)) \
	  $(call bench_option,show,$(SHOW)) \
	  $(call bench_option,peers,$(PEERS)) $(call bench_option,extra,$(EXTRA_CC)) \
	  $(call bench_option,plugin-args,$(PLUGIN_ARGS)) $(BENCH_ARGS)

DEMO_KERNEL := testsuite/bench/loops/reorder_backward.c

demo: all ## show a report on a small loop, and measure a few speed-ups
	@cat $(DEMO_KERNEL) && echo
	$(CC) -O2 -fplugin=./loopopt.so -fplugin-arg-loopopt-report -S -o $(BUILD)/demo.s $(DEMO_KERNEL)
	@echo
	@$(BENCH) --suites loops nests --kernels reorder_backward matmul_flat fir column_means \
	  --sizes in-cache --levels O2 --peers none
