.PHONY: bench-report check-page check-hot-loops
PACKAGES_bench-report := graphviz
PACKAGES_check-page := chromium chromium-driver python3-selenium fonts-dejavu-core graphviz
PACKAGES_check-hot-loops = $(PACKAGES_apps) llvm
# The one that sees Debian's packages, whatever comes first in PATH.
SELENIUM_PYTHON ?= /usr/bin/python3

bench-report: ## time loopopt-report on 10,000 loops
	@$(call require_program,dot,graphviz)
	@mkdir -p build
	@$(PYTHON) testsuite/viewer/scale.py build/10000-loops.html

check-page: ## test the page of loopopt-report in headless Chromium
	@$(call require_program,chromedriver,chromium-driver)
	@$(call require_program,dot,graphviz)
	@$(call require,$(SELENIUM_PYTHON) -c 'import selenium',Selenium,python3-selenium)
	@$(TEST_ENVIRONMENT) PYTHONPATH=testsuite/viewer $(SELENIUM_PYTHON) -B \
	  testsuite/viewer/browser/test_page.py

check-hot-loops: all ## check loopopt-report --perf on the programs of `make apps`; choose with APPS
	@$(call require_program,$(FC),gfortran)
	@$(call require_program,perf,linux-perf)
	@$(call require_program,llvm-symbolizer,llvm)
	@$(PYTHON) -B -m testsuite.apps.hot_loops --cc '$(CC)' --cxx '$(CXX)' --fc '$(FC)' \
	  --plugin $(PLUGIN) --jobs $(JOBS) $(call bench_option,apps,$(APPS))
