.PHONY: check check-compilers interpret
PACKAGES += jq
PACKAGES_check += gfortran qemu-user
JOBS ?= $(shell nproc)

# Unit tests link with the core under sanitizers.  They are built only if TESTS may select them.
SANITIZED := $(HOST_BUILD)/sanitized
SANITIZED_FLAGS = -std=c17 -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all \
                  $(WARNINGS) $(PLUGIN_CPPFLAGS)
UNITS := $(wildcard testsuite/unit/*.c)
SELECTED_UNITS := $(if $(TESTS),$(sort $(foreach word,$(TESTS:%/=%), \
  $(filter $(UNITS),$(wildcard $(foreach prefix,. testsuite testsuite/unit, \
    $(patsubst ./%,%,$(prefix)/$(word) $(prefix)/$(word)/*.c)))))),$(UNITS))

$(SANITIZED)/%.o: %.c $(HOST_BUILD)/core.flags
	@echo "  CC   $< (sanitized)"
	@mkdir -p $(@D)
	@$(HOST_CC) $(SANITIZED_FLAGS) -MMD -MP -c -o $@ $<

$(SANITIZED)/core.a: $(CORE:%.c=$(SANITIZED)/%.o)
	@rm -f $@ && $(AR) qcs $@ $^

INTERPRETERS := $(wildcard testsuite/interpret/*.c)
$(SANITIZED)/interpreters.a: $(INTERPRETERS:%.c=$(SANITIZED)/%.o)
	@rm -f $@ && $(AR) qcs $@ $^

$(UNITS:%.c=$(SANITIZED)/%): %: %.o $(SANITIZED)/interpreters.a $(SANITIZED)/core.a
	@$(HOST_CC) $(SANITIZED_FLAGS) -o $@ $^ $(PLUGIN_LIBS)

-include $(patsubst %.c,$(SANITIZED)/%.d,$(CORE) $(INTERPRETERS) $(UNITS))

# What a test or a tool finds in its environment.
TEST_ENVIRONMENT = CC="$(CC)" CXX="$(CXX)" FC="$(FC)" PYTHON="$(PYTHON)" \
  LOOPOPT_ROOT="$(CURDIR)" LOOPOPT_PLUGIN="$(CURDIR)/$(PLUGIN)" \
  GCC_MAJOR=$(GCC_MAJOR) GCC_TARGET=$(GCC_TARGET) HAVE_ISL=$(HAVE_ISL)

check: loopopt.so $(SELECTED_UNITS:%.c=$(SANITIZED)/%) ## run the tests; TESTS=traps selects some
	@$(call require_program,runtest,dejagnu)
	@$(call require_program,jq,jq)
	@$(TEST_ENVIRONMENT) TESTS="$(TESTS)" UNIT_PROGRAMS="$(CURDIR)/$(SANITIZED)/testsuite/unit" \
	  MAKEFLAGS= sh testsuite/lib/runtests.sh $(BUILD)/testsuite $(JOBS)

interpret: $(SANITIZED)/testsuite/unit/interpret ## interpret random nests; SEEDS="FIRST COUNT"
	@$< $(SEEDS)

COMPILERS ?= $(CC)
check-compilers: ## build and check with each of COMPILERS="gcc-11 gcc-12 ..."
	@failed=; for compiler in $(COMPILERS); do \
	  echo "== $$compiler"; \
	  $(MAKE) --no-print-directory -j$(JOBS) CC=$$compiler check || failed="$$failed $$compiler"; \
	done; \
	[ -z "$$failed" ] || { echo "failed with$$failed"; exit 1; }
