.PHONY: mutants

mutants: ## remove each legality condition in turn and see a test fail; MUTANTS=GLOB selects some
	@$(PYTHON) -B testsuite/mutants/mutants.py --cc '$(CC)' $(foreach glob,$(MUTANTS),'$(glob)')
