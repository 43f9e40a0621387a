.PHONY: lint lint-format lint-tidy lint-python lint-warnings format
PACKAGES_lint += clang-format clang-tidy flake8 mypy

code = $(sort $(shell find plugin include testsuite -type f \( $(1) \)))
C_CODE = $(call code,-name '*.[ch]' -o -name '*.cc')
PYTHON_CODE = $(call code,-name '*.py')
PYTHON_SCRIPTS = $(shell grep -rlI -m1 '^#!.*python' plugin --exclude='*.py')
PYTHON_SOURCE = $(strip $(foreach file,$(PYTHON_CODE), \
  $(if $(filter test_%,$(notdir $(file))),,$(file))))

# Clang cannot parse GIMPLE, nor a test that is meant to be refused or says it is "GCC only".
# The workloads of `make apps` need headers that only that target fetches.
TIDY_CODE = $(filter $(CORE) $(ADAPTER),$(C_CODE)) $(shell grep -LE \
  '__GIMPLE|dg-error|GCC only' $(filter-out plugin/% %.h $(APP_WORKLOADS),$(C_CODE)))
# At its default of 225,000 states for each function, the analyzer would take a third of CI's time.
TIDY_FLAGS = $(PLUGIN_CPPFLAGS) -isystem $(PLUGIN_HEADERS) -w \
  -Xclang -analyzer-config -Xclang max-nodes=50000

lint: ## clang-format, clang-tidy, flake8, mypy, and a build with -Werror
	@$(MAKE) --no-print-directory -k -j$(JOBS) -O lint-format lint-python lint-warnings lint-tidy

format: ## apply clang-format to all C and C++
	@clang-format -i $(C_CODE)

lint-format:
	@$(call require_program,clang-format,clang-format)
	@clang-format --dry-run -Werror -ferror-limit=1 $(C_CODE)

lint-python:
	@$(call require_program,flake8,flake8)
	@$(call require_program,mypy,mypy)
	@flake8 $(PYTHON_CODE) $(PYTHON_SCRIPTS)
	@status=0; for files in $(foreach directory,$(sort $(dir $(PYTHON_SOURCE))),'$(strip \
	  $(filter $(wildcard $(directory)*.py),$(PYTHON_SOURCE)))') $(PYTHON_SCRIPTS); do \
	  mypy --strict --no-error-summary --cache-dir=build/lint/mypy $$files || status=1; \
	done; exit $$status

lint-warnings:
	@$(MAKE) -s WARNINGS="$(WARNINGS) -Werror" HOST_BUILD=build/lint/host \
	  BUILD=build/lint/$(notdir $(BUILD)) build/lint/$(notdir $(BUILD))/loopopt.so >/dev/null

# A stamp for each file, so that a second run looks only at what changed.
lint-tidy:
	@$(call require_program,clang-tidy,clang-tidy)
	@$(MAKE) -s $(TIDY_CODE:%=build/lint/%.tidy)

build/lint/%.tidy: % .clang-tidy $(wildcard include/*/*.* plugin/*/*.h testsuite/*/*.h */.clang-tidy)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(if $(filter %.cc,$<),-std=gnu++17,-std=gnu17) $(TIDY_FLAGS) \
	  >$@ 2>&1 || { grep -v ' generated\.$$' $@; exit 1; }
