# Whole programs; docs/apps.md describes the variables.
.PHONY: apps
PACKAGES_apps := gfortran binutils cmake dpkg-dev pkg-config
# Ubuntu has no package of this name.
PACKAGES_apps += $(if $(shell grep -sx ID=debian /etc/os-release),linux-perf)
APP_WORKLOADS := $(filter-out %/driver.c,$(wildcard testsuite/apps/workloads/*))

apps: all ## measure whole programs from Debian's sources; choose with APPS, LEVELS
	@$(call require_program,$(FC),gfortran)
	@$(call require_program,dpkg-source,dpkg-dev)
	@$(call require_program,cmake,cmake)
	@$(PYTHON) -B -m testsuite.apps --cc '$(CC)' --cxx '$(CXX)' --fc '$(FC)' --plugin $(PLUGIN) \
	  --jobs $(JOBS) $(call bench_option,apps,$(APPS)) $(call bench_option,levels,$(LEVELS)) \
	  $(call bench_option,plugin-args,$(PLUGIN_ARGS)) $(APPS_ARGS)
