#!/bin/sh
# Usage: make-deb.sh VERSION DIRECTORY.  Run by `make deb`, which sets CC and MAKE.
# A plugin fits one build of GCC only, so the package depends on that exact version.
set -eu
umask 022
version=$1
directory=$2

compiler=$(readlink -f "$(command -v "$CC")")
if ! owner=$(dpkg-query -S "$compiler" 2>/dev/null); then
  echo "make deb: $compiler comes from no Debian package; use make install" >&2
  exit 1
fi
gcc_package=${owner%%:*}
gcc_version=$(dpkg-query -W -f '${Version}' "$gcc_package")

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root
$MAKE -s install DESTDIR="$root" PREFIX=/usr >/dev/null
plugin=$(find "$root" -type f -name loopopt.so)
strip --strip-unneeded "$plugin"
gzip -9n "$root"/usr/share/man/man?/*
mv "$root/usr/share/doc/loopopt/LICENSE" "$root/usr/share/doc/loopopt/copyright"

# dpkg-shlibdeps insists on a source package around it.  Its warnings are about GCC's own symbols.
mkdir "$work/debian" "$root/DEBIAN"
: >"$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps --warnings=0 -O "$plugin")

cat >"$root/DEBIAN/control" <<END
Package: loopopt
Version: $version+gcc${gcc_version#*:}
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-Local build} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: $gcc_package (= $gcc_version), ${libraries#shlibs:Depends=}, python3 (>= 3.9)
Recommends: graphviz
Section: devel
Priority: optional
Description: GCC plugin that restructures loops and explains them
 Compile with -fplugin=loopopt.  loopopt-report turns a build's reports into
 a summary, an HTML page or SARIF.
END
mkdir -p "$directory"
dpkg-deb --root-owner-group --build "$root" "$directory"
