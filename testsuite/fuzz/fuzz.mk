.PHONY: fuzz
KERNELS ?= 2000
SEED ?= 1
PACKAGES_fuzz := cvise

fuzz: $(PLUGIN) ## hunt for miscompiles with generated kernels: KERNELS=N SEED=N FUZZ_ARGS=...
	@$(PYTHON) -B testsuite/fuzz/fuzz.py --cc '$(CC)' --plugin $(PLUGIN) --kernels $(KERNELS) \
	  --seed $(SEED) $(if $(JOBS),--jobs $(JOBS)) $(FUZZ_ARGS)
