.PHONY: check-install
PACKAGES_check += pkgconf cmake meson ninja-build autoconf ccache groff-base graphviz
PACKAGES_check-install := git dpkg-dev graphviz

check-install: $(PLUGIN) ## install from the tarball, the package and a clone, in temporary directories
	@$(TEST_ENVIRONMENT) $(PYTHON) -B testsuite/install/distribution.py
