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
exit $status
