.PHONY: corpus cost worst-cost
CORPUS_SETS = $(subst all,extra,$(SETS))
wants_suite = $(if $(SUITES),$(filter $(1),$(SUITES)),yes)
wants_set = $(filter extra $(1),$(CORPUS_SETS))

# Libraries with test suites of their own.  They run when named, or when nothing narrows the run.
LIBRARIES := lapack gsl flac
CORPUS_LIBRARIES = $(if $(SUITES),$(filter $(LIBRARIES),$(SUITES)),$(if \
  $(SAMPLE)$(ONLY)$(SETS),,$(LIBRARIES)))
CORPUS_PROGRAMS = $(filter-out $(LIBRARIES),$(SUITES))

CROSS_CC ?= aarch64-linux-gnu-gcc-12
CROSS_BUILD := build/cross
PACKAGES_corpus += gcc-12-source gfortran libstb-dev csmith libcsmith-dev dpkg-dev
PACKAGES_corpus += $(if $(call wants_set,m32),gcc-$(GCC_MAJOR)-multilib)
PACKAGES_corpus += $(if $(call wants_set,aarch64),gcc-12-aarch64-linux-gnu qemu-user \
                     gcc-12-plugin-dev-aarch64-linux-gnu libc6-dev-arm64-cross)
PACKAGES_cost += gcc-12-source libstb-dev valgrind
PACKAGES_lint += libstb-dev zlib1g-dev libiberty-dev
require_stb = $(call require,test -d /usr/include/stb,stb,libstb-dev)
option = $(if $(2),--$(1) $(2))

corpus: loopopt.so $(GCC_SOURCE) ## run outside programs built with the plugin; SAMPLE=20 for a few
	@$(if $(call wants_suite,fortran),$(call require_program,$(FC),gfortran))
	@$(if $(call wants_suite,csmith),$(call require_program,csmith,csmith))
	@$(if $(call wants_suite,stb),$(require_stb))
ifneq ($(call wants_set,aarch64),)
	@$(call require_program,$(CROSS_CC),gcc-12-aarch64-linux-gnu)
	@$(call require_program,qemu-aarch64,qemu-user)
	@$(MAKE) --no-print-directory CC=$(CROSS_CC) BUILD=$(CROSS_BUILD) $(CROSS_BUILD)/loopopt.so
endif
ifneq ($(if $(SUITES),$(CORPUS_PROGRAMS),all),)
	@$(TEST_ENVIRONMENT) CROSS_CC=$(CROSS_CC) CROSS_PLUGIN="$(CURDIR)/$(CROSS_BUILD)/loopopt.so" \
	  $(PYTHON) -B testsuite/corpus/corpus.py $(GCC_SOURCE) $(BUILD)/corpus --jobs $(JOBS) \
	  $(call option,suites,$(CORPUS_PROGRAMS)) $(call option,sets,$(SETS)) \
	  $(call option,sample,$(SAMPLE)) $(call option,seed,$(SEED)) $(call option,csmith,$(CSMITH)) \
	  $(call option,acted,$(ACTED)) $(if $(ONLY),--only '$(ONLY)')
endif
ifneq ($(CORPUS_LIBRARIES),)
	@$(call require_program,dpkg-source,dpkg-dev)
	@$(if $(filter lapack,$(CORPUS_LIBRARIES)),$(call require_program,$(FC),gfortran))
	@$(PYTHON) -B -m testsuite.apps.own_tests $(BUILD)/libraries --suites $(CORPUS_LIBRARIES) \
	  --cc '$(CC)' --cxx '$(CXX)' --fc '$(FC)' --jobs $(JOBS) $(call option,levels,$(LEVELS))
endif

build/libiberty/config.h: | $(GCC_SOURCE)
	@echo "  CONF libiberty"
	@mkdir -p $(@D)
	@cd $(@D) && CC=$(HOST_CC) ../../$(GCC_SOURCE)/libiberty/configure >configure.out 2>&1 || \
	  { cat configure.out; exit 1; }

cost: loopopt.so build/libiberty/config.h ## measure what the plugin adds to a compilation
	@$(call require_program,valgrind,valgrind)
	@$(require_stb)
	@$(TEST_ENVIRONMENT) PYTHONPATH=. $(PYTHON) -B testsuite/corpus/cost.py $(GCC_SOURCE) \
	  $(BUILD)/cost --libiberty build/libiberty --jobs $(JOBS) $(call option,parts,$(PARTS)) \
	  $(call option,sample,$(SAMPLE))

worst-cost: loopopt.so ## search for the inputs that cost most to compile; INPUTS=N SEED=N SCALE=N
	@$(TEST_ENVIRONMENT) PYTHONPATH=. $(PYTHON) -B testsuite/corpus/worst.py $(BUILD)/worst \
	  $(call option,inputs,$(INPUTS)) $(call option,seed,$(SEED)) $(call option,scale,$(SCALE)) \
	  $(call option,plugin-args,$(PLUGIN_ARGS))

build/lint/testsuite/corpus/use_libiberty.c.tidy: TIDY_FLAGS += -isystem /usr/include/libiberty
