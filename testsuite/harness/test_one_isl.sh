#!/bin/sh
# A compiler that contains isl exports only part of it, and its symbols win over libisl's.  If the
# plugin took some functions from each, objects would pass between two versions of isl.
[ -n "$HAVE_ISL" ] || { echo "built without isl"; exit 77; }
isl_symbols() { nm -D "$@" | sed -n 's/.* \(isl_[A-Za-z0-9_]*\).*/\1/p' | sort -u; }

isl_symbols --undefined-only "$LOOPOPT_PLUGIN" > imported
status=0
for program in cc1 cc1plus f951 lto1; do
  path=$($CC -print-prog-name=$program)
  [ -f "$path" ] || { [ $program != cc1 ] && continue; } || exit 1
  isl_symbols --defined-only "$path" > exported
  if [ -n "$(comm -12 imported exported)" ] && [ -n "$(comm -23 imported exported)" ]; then
    echo "$program exports some of the plugin's isl functions, but not these:"
    comm -23 imported exported
    status=1
  fi
done

# Whichever function another file gives, the plugin must notice and call none.
echo 'void f(int n, float *a, float *b) { for (int i = 0; i < n; i++) a[i] += b[i]; }' > loop.c
compile() { $CC -O2 -fplugin="$LOOPOPT_PLUGIN" -S -o - "$@" loop.c 2>&1; }
compile | grep -q '^f\.loopopt\.0:' || status=1
isl_symbols --defined-only "$($CC -print-prog-name=cc1)" > exported
for name in $(comm -23 imported exported); do
  echo "void $name(void) { __builtin_trap(); }" | cc -xc -shared -fPIC -o part.so -
  compile -wrapper "env,LD_PRELOAD=$PWD/part.so" > printed || status=1
  if ! grep -q 'part.so.* a part of isl' printed || grep -q '\.loopopt\.' printed; then
    echo "a stranger's $name went unnoticed"
    status=1
  fi
done
exit $status
