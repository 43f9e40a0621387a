# `make help` lists the targets.  Each area adds its own in plugin/*/*.mk or testsuite/*/*.mk.
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:
.PHONY: all deps clean help FORCE

# CC is the GCC that will load the plugin; CXX and FC are its siblings.  It may be a cross
# compiler, so the plugin itself is compiled by HOST_CC and HOST_CXX.
ifeq ($(origin CC),default)
CC := gcc
endif
sibling = $(shell printf %s '$(CC)' | sed -E 's|g?cc([^/]*)$$|$(1)\1|')
ifeq ($(origin CXX),default)
CXX := $(call sibling,g++)
endif
ifeq ($(origin FC),default)
FC := $(call sibling,gfortran)
endif
HOST_CC ?= gcc
HOST_CXX ?= g++
PYTHON ?= python3

GCC_VERSION := $(shell $(CC) -dumpfullversion 2>/dev/null)
GCC_MAJOR := $(firstword $(subst ., ,$(GCC_VERSION)))
GCC_TARGET := $(shell $(CC) -dumpmachine 2>/dev/null)
HOST_TARGET := $(shell $(HOST_CC) -dumpmachine 2>/dev/null)
PLUGIN_HEADERS := $(shell $(CC) -print-file-name=plugin 2>/dev/null)/include
HAVE_ISL := $(shell $(HOST_CC) $(CPPFLAGS) -E -include isl/version.h -xc /dev/null \
                    >/dev/null 2>&1 && echo yes)

# The C core includes no GCC header, so one build of it serves every CC.
BUILD := build/$(GCC_TARGET)-$(GCC_VERSION)
HOST_BUILD := build/host
PLUGIN := $(BUILD)/loopopt.so

CORE := $(filter-out $(if $(HAVE_ISL),,$(wildcard plugin/*/isl_*.c)),$(wildcard plugin/*/*.c))
ADAPTER := $(wildcard plugin/gcc/*.cc)
OBJECTS := $(CORE:%.c=$(HOST_BUILD)/%.o) $(ADAPTER:%.cc=$(BUILD)/%.o)

CFLAGS ?= -O2 -g
CXXFLAGS ?= -O1
WARNINGS := -Wall -Wextra
PLUGIN_CPPFLAGS = -Iinclude $(if $(HAVE_ISL),-DLOOPOPT_HAVE_ISL) $(CPPFLAGS)
CORE_FLAGS = -std=c17 -fPIC -fvisibility=hidden $(WARNINGS) $(PLUGIN_CPPFLAGS) $(CFLAGS)
ADAPTER_FLAGS = -std=gnu++17 -fPIC -fvisibility=hidden -fno-rtti -fno-exceptions $(WARNINGS) \
                $(PLUGIN_CPPFLAGS) -isystem $(PLUGIN_HEADERS) $(CXXFLAGS)
# GCC does not load libstdc++.so, and loading it would add 2 MiB to every compilation.
LINK_FLAGS = -shared -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL,--gc-sections $(LDFLAGS)
PLUGIN_LIBS = $(if $(HAVE_ISL),-lisl) -lm

# Debian packages.  `make deps` installs PACKAGES, and `make deps GOAL` PACKAGES_GOAL as well.
CROSS_SUFFIX := $(if $(filter $(HOST_TARGET) %-conda-linux-gnu,$(GCC_TARGET)),,-$(GCC_TARGET))
PLUGIN_PACKAGE := gcc-$(GCC_MAJOR)-plugin-dev$(CROSS_SUFFIX)
PACKAGES := gcc g++ libgmp-dev libisl-dev dejagnu python3 xz-utils
PACKAGES += $(if $(GCC_VERSION),$(if $(wildcard $(PLUGIN_HEADERS)/gcc-plugin.h),,$(PLUGIN_PACKAGE)))

# $(call require,TEST,WHAT,PACKAGE) stops a recipe unless the shell command TEST succeeds.
require = { $(1); } >/dev/null 2>&1 || { echo "$(strip $(2)) is missing: install the package" \
  "$(strip $(3)) (on Debian and Ubuntu, 'make $(strip deps $(MAKECMDGOALS))' does)" >&2; exit 1; }
require_program = $(call require,command -v $(1),$(1),$(2))

# $(call record,TEXT) rewrites the target only if TEXT changed, so that what depends on it is
# rebuilt after a change of flags or an upgrade of GCC.
record = mkdir -p $(@D); text='$(subst ','\'',$(1))'; \
  [ "$$text" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$text" > $@

# Outside code for benchmarks and the corpus: depend on $(GCC_SOURCE).
GCC_SOURCE := build/gcc-source
GCC_TARBALL ?= $(firstword $(wildcard /usr/src/gcc-12/gcc-12*.tar.xz))
GCC_SOURCE_PARTS := zlib libiberty include config config.guess config.sub install-sh \
  $(addprefix gcc/testsuite/,gcc.c-torture/execute gcc.dg/vect gcc.dg/graphite g++.dg/eh \
                             g++.dg/torture g++.dg/vect gfortran.fortran-torture/execute)

include $(wildcard plugin/*/*.mk testsuite/*/*.mk)

all: loopopt.so ## build ./loopopt.so for CC, any GCC from 11 to 16

loopopt.so: $(PLUGIN) FORCE
	@cmp -s $< $@ || { cp $< $@.new && mv $@.new $@; }

$(PLUGIN): $(BUILD)/link.flags $(OBJECTS)
	@echo "  LINK $@"
	@$(HOST_CXX) $(LINK_FLAGS) -o $@ $(OBJECTS) $(PLUGIN_LIBS)
	@$(if $(HAVE_ISL),,echo "isl's headers are missing, so the restructure pass is left out:" \
	  "install the package libisl-dev" >&2)

$(HOST_BUILD)/%.o: %.c $(HOST_BUILD)/core.flags
	@echo "  CC   $<"
	@mkdir -p $(@D)
	@$(HOST_CC) $(CORE_FLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/%.o: %.cc $(BUILD)/compat.h.gch
	@echo "  CXX  $<"
	@mkdir -p $(@D)
	@$(HOST_CXX) $(ADAPTER_FLAGS) -iquote $(BUILD) -iquote plugin/gcc -include compat.h \
	  -MMD -MP -c -o $@ $<

$(BUILD)/compat.h.gch: plugin/gcc/compat.h $(BUILD)/adapter.flags
	@echo "  PCH  $<"
	@$(call require,$(HOST_CXX) $(CPPFLAGS) -E -include gmp.h -xc++ /dev/null,gmp.h,libgmp-dev)
	@$(HOST_CXX) $(ADAPTER_FLAGS) -MMD -MP -MF $@.d -xc++-header -o $@ $<

$(HOST_BUILD)/core.flags: FORCE
	@$(call require_program,$(HOST_CC),gcc)
	@$(call record,$(HOST_CC) $(CORE_FLAGS))

$(BUILD)/adapter.flags: FORCE
	@case "$(GCC_MAJOR)" in 1[1-6]) ;; *) \
	  echo "CC=$(CC) is not a GCC from 11 to 16: choose one with 'make CC=...'" >&2; exit 1;; esac
	@$(call require_program,$(HOST_CXX),g++)
	@$(call require,test -f $(PLUGIN_HEADERS)/gcc-plugin.h,gcc-plugin.h,$(PLUGIN_PACKAGE))
	@$(call record,$(HOST_CXX) $(ADAPTER_FLAGS) $(shell cksum $(PLUGIN_HEADERS)/plugin-version.h 2>&1))

$(BUILD)/link.flags: $(BUILD)/adapter.flags FORCE
	@$(call record,$(LINK_FLAGS) $(OBJECTS) $(PLUGIN_LIBS))

$(GCC_SOURCE):
	@$(call require,test -f "$(GCC_TARBALL)",GCC's source,gcc-12-source)
	@echo "  TAR  $(GCC_TARBALL)"
	@rm -rf $@.new && mkdir -p $@.new
	@tar -xf $(GCC_TARBALL) -C $@.new --strip-components=1 --wildcards --no-wildcards-match-slash \
	  --no-same-owner $(GCC_SOURCE_PARTS:%='*/%')
	@mv $@.new $@

deps: ## install missing Debian packages; `make deps GOAL` adds those of GOAL and makes it
	@:

# What is installed decides the variables above.  Installing as the remaking of an included file
# has make read this one again afterwards; the second round adds the headers of a new GCC.
ifneq ($(and $(filter deps,$(MAKECMDGOALS)),$(filter 0 01,0$(MAKE_RESTARTS))),)
WANTED := $(sort $(PACKAGES) $(foreach goal,$(MAKECMDGOALS),$(PACKAGES_$(goal))))
include build/installed.mk
build/installed.mk: FORCE
	@command -v apt-get >/dev/null || \
	  { echo "this is not Debian or Ubuntu: install the equivalents of $(WANTED)" >&2; exit 1; }
	@missing=; for package in $(WANTED); do \
	  dpkg-query -Wf '$${Status}' $$package 2>/dev/null | grep -q 'ok installed' || \
	    missing="$$missing $$package"; done; \
	[ "$$(id -u)" = 0 ] || sudo=sudo; \
	[ -z "$$missing" ] || { echo "Installing$$missing"; $$sudo apt-get -qq update; \
	  $$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qy --no-install-recommends install $$missing; }
	@mkdir -p $(@D) && touch $@
endif

clean: ## remove everything that was built
	rm -rf build loopopt.so

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.* ## /\1|/p' $(filter-out %.d,$(MAKEFILE_LIST)) | sort | \
	  awk -F'|' '{ printf "  %-16s %s\n", $$1, $$2 }'

-include $(OBJECTS:.o=.d) $(BUILD)/compat.h.gch.d
