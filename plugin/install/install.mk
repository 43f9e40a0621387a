# Installing and packaging.  Each compiler's plugin has a directory of its own under PREFIX, and a
# link in GCC's plugin directory gives it the short name.
VERSION ?= 0.1.0
PREFIX ?= /usr/local
GCC_PLUGIN_DIR ?= $(shell $(CC) -print-file-name=plugin)

INSTALL_GCC = $(GCC_TARGET)-$(GCC_VERSION)
INSTALL_ROOT = $(DESTDIR)$(PREFIX)
INSTALL_PLUGIN = $(INSTALL_ROOT)/lib/loopopt/$(INSTALL_GCC)/loopopt.so
INSTALL_LINK = $(DESTDIR)$(GCC_PLUGIN_DIR)/loopopt.so
INSTALL_PC = $(INSTALL_ROOT)/lib/pkgconfig/loopopt.pc
DIST_NAME = loopopt-$(VERSION)
DIST_DIR ?= build

# $(call install_template,NAME,DIRECTORY under PREFIX)
install_template = sed -e 's|@VERSION@|$(VERSION)|g; s|@GCC@|$(INSTALL_GCC)|g' plugin/install/$1.in \
	| install -D -m 644 /dev/stdin "$(INSTALL_ROOT)/$2/$1"

.PHONY: install uninstall dist deb
PACKAGES_install := graphviz
PACKAGES_deb := dpkg-dev

install: $(PLUGIN) ## install the plugin and loopopt-report (PREFIX, DESTDIR)
	install -D -m 644 $(PLUGIN) "$(INSTALL_PLUGIN)"
	install -D -t "$(INSTALL_ROOT)/share/loopopt" plugin/report/viewer/loopopt-report
	install -D -m 644 -t "$(INSTALL_ROOT)/share/loopopt/loopopt_report" \
		$(wildcard plugin/report/viewer/loopopt_report/*.*)
	install -D -m 644 -t "$(INSTALL_ROOT)/share/doc/loopopt" LICENSE $(wildcard README.md)
	install -D -m 644 -t "$(INSTALL_ROOT)/share/doc/loopopt/docs" $(wildcard docs/*.*)
	install -d "$(INSTALL_ROOT)/bin"
	ln -sf ../share/loopopt/loopopt-report "$(INSTALL_ROOT)/bin/loopopt-report"
	$(call install_template,loopopt.7,share/man/man7)
	$(call install_template,loopopt-report.1,share/man/man1)
	$(call install_template,loopopt.pc,lib/pkgconfig)
	$(call install_template,loopopt-config.cmake,lib/cmake/loopopt)
	$(call install_template,loopopt-config-version.cmake,lib/cmake/loopopt)
	@if [ -n "$(GCC_PLUGIN_DIR)" ] && { [ -n "$(DESTDIR)" ] || [ -w "$(GCC_PLUGIN_DIR)" ]; }; then \
		install -d "$(DESTDIR)$(GCC_PLUGIN_DIR)" && ln -sfr "$(INSTALL_PLUGIN)" "$(INSTALL_LINK)" && \
		echo "Installed.  Compile with: $(CC) -O2 -fplugin=loopopt"; \
	else \
		echo "Installed, but with no link in GCC's plugin directory, so name the plugin by its path:"; \
		echo "  $(CC) -O2 -fplugin=$(PREFIX)/lib/loopopt/$(INSTALL_GCC)/loopopt.so"; \
	fi

# What all compilers share goes with the last plugin.
uninstall: ## remove what `make install` installed
	if [ "$(INSTALL_LINK)" -ef "$(INSTALL_PLUGIN)" ]; then rm "$(INSTALL_LINK)"; fi
	if grep -qsF "/$(INSTALL_GCC)/" "$(INSTALL_PC)"; then rm "$(INSTALL_PC)"; fi
	rm -rf "$(INSTALL_ROOT)/lib/loopopt/$(INSTALL_GCC)"
	if cd "$(INSTALL_ROOT)" 2>/dev/null && [ -z "$$(ls lib/loopopt 2>/dev/null)" ]; then \
		rm -rf lib/loopopt lib/cmake/loopopt share/loopopt share/doc/loopopt bin/loopopt-report \
			share/man/man7/loopopt.7 share/man/man1/loopopt-report.1; \
	fi

dist: ## pack the files that git tracks into build/loopopt-VERSION.tar.gz
	@test -e .git || { echo "make dist needs a git checkout" >&2; exit 1; }
	@mkdir -p "$(DIST_DIR)"
	git ls-files -z | tar --null -T - --transform 's|^|$(DIST_NAME)/|S' --owner=0 --group=0 \
		--numeric-owner --mode=go=rX --mtime="@$$(git log -1 --format=%ct)" \
		-I 'gzip -n' -cf "$(DIST_DIR)/$(DIST_NAME).tar.gz"

deb: $(PLUGIN) ## make a Debian package for exactly this GCC, under build/
	@$(call require_program,dpkg-shlibdeps,dpkg-dev)
	CC="$(CC)" MAKE="$(MAKE)" sh plugin/install/make-deb.sh $(VERSION) "$(DIST_DIR)"
