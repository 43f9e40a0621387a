#!/bin/sh
# Usage: runtests.sh DIRECTORY JOBS
# Runs JOBS runtests that share the tests, and adds up their results in DIRECTORY/loopopt.sum.
# runtest itself exits 0 after an error in a test and when nothing ran.
suite=$(cd "$(dirname "$0")/.." && pwd)
rm -rf "$1" && mkdir -p "$1" && cd "$1" || exit 1
ln -s "$suite" testsuite # runtest cannot take a path with a space

for job in $(seq "$2"); do
  mkdir "$job"
  (cd "$job" && DEJAGNU=/dev/null runtest --tool loopopt --srcdir ../testsuite 2>&1) |
    tee "$job/printed" |
    grep --line-buffered -E '^(FAIL|UNRESOLVED|ERROR|    \|)' &
done
wait

cat [0-9]*/loopopt.log > loopopt.log
grep -hE '^(PASS|FAIL|UNRESOLVED|UNSUPPORTED|ERROR):' [0-9]*/loopopt.sum | sort -k2 > loopopt.sum
passed=$(grep -c '^PASS' loopopt.sum)
unsupported=$(grep -c '^UNSUPPORTED' loopopt.sum)
unfinished=$(($2 - $(grep -l '=== loopopt Summary' [0-9]*/loopopt.sum | wc -l)))
failed=$(($(grep -cE '^(FAIL|UNRESOLVED|ERROR)' loopopt.sum) + unfinished))

[ "$unfinished" = 0 ] || { tail [0-9]*/printed; echo "runtest stopped before the end"; }
[ "$passed" != 0 ] || echo "no test passed"
echo "$unsupported unsupported; commands and output are in $1/loopopt.log"
echo "$passed passed, $failed failed"
[ "$passed" != 0 ] && [ "$failed" = 0 ]
