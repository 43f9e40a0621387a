# The plugin loads into every compiler of its own GCC, and explains itself in any other.
set -eu

# A host that has none of GCC's symbols and claims another version.
cat > host.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(int argc, char **argv) {
  const char *plugin[8] = {"loopopt", argv[argc - 1]};
  const char *version[5] = {"4.9.2", "20141030"};
  void *library = dlopen(plugin[1], RTLD_NOW);
  if (!library)
    return puts(dlerror()), 2;
  return ((int (*)(void *, void *))dlsym(library, "plugin_init"))(plugin, version);
}
END
cc host.c -o host -ldl
status=0
./host "$LOOPOPT_PLUGIN" 2> message || status=$?
cat message
test $status = 1
grep -q "built for GCC $($CC -dumpfullversion) ([0-9]*), but this is GCC 4.9.2 (20141030)" message
grep -q "make CC=" message

# The same version of GCC, for another processor.
cross=aarch64-linux-gnu-gcc-$GCC_MAJOR
if [ "$($cross -dumpfullversion 2>&1)" = "$($CC -dumpfullversion)" ] &&
  [ "$($cross -dumpmachine)" != "$($CC -dumpmachine)" ]; then
  $cross -fplugin="$LOOPOPT_PLUGIN" -O2 -S -xc -o /dev/null /dev/null 2> message && exit 1
  cat message
  grep -q "compiles for $($CC -dumpmachine), but this one is for aarch64-linux-gnu" message
fi

# References to GCC are weak, so the loader would not complain of a missing one.  Those with a
# version come from system libraries, and only C and C++ have pragmas.
nm -D --undefined-only "$LOOPOPT_PLUGIN" | awk '{ print $NF }' |
  grep -Ev '@|^isl_|^_ITM_|^__gmon|pragma|loopopt' | sort > needed
grep -q register_callback needed
for name in cc1 cc1plus lto1 f951; do
  program=$($CC -print-prog-name=$name)
  [ -x "$program" ] || { test $name != cc1; continue; }
  nm -D --defined-only "$program" | awk '{ print $NF }' | sort > defined
  if comm -23 needed defined | grep .; then
    echo "$name lacks the symbols above"
    exit 1
  fi
done
