.PHONY: bench-report
PACKAGES_bench-report := graphviz

bench-report: ## time loopopt-report on 10,000 loops
	@$(call require_program,dot,graphviz)
	@mkdir -p build
	@$(PYTHON) testsuite/viewer/scale.py build/10000-loops.html
