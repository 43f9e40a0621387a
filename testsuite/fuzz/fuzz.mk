.PHONY: fuzz
PACKAGES_fuzz := cvise

fuzz: $(PLUGIN) ## hunt for miscompiles with generated kernels: KERNELS=N SEED=N FUZZ_ARGS=...
	@$(PYTHON) -B testsuite/fuzz/fuzz.py --cc '$(CC)' --plugin $(PLUGIN) --kernels $(or $(KERNELS),2000) \
	  --seed $(or $(SEED),1) $(if $(JOBS),--jobs $(JOBS)) $(FUZZ_ARGS)
