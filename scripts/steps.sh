#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0
# Runs make once for each argument, and goes on after a failure. The last line adds up the totals.
set -u -o pipefail
unset MAKEFLAGS MAKELEVEL

passed=0 failed=0 skipped=0
log=$(mktemp)
trap 'rm -f "$log"' EXIT

for step; do
	began=$SECONDS counted=0
	echo "== make $step"
	xargs make --no-print-directory -s -j"$(nproc)" <<<"$step" 2>&1 | tee "$log" |
		sed -uE 's/^([0-9]+) passed, ([0-9]+) failed, ([0-9]+) skipped$/(passed: \1; failed: \2; skipped: \3)/'
	status=$?
	while read -r -a totals; do
		passed=$((passed + totals[0]))
		counted=$((counted + totals[2]))
		skipped=$((skipped + totals[4]))
	done < <(grep -E '^[0-9]+ passed, [0-9]+ failed, [0-9]+ skipped$' "$log")
	# A step that fails without counting a failure, such as a linter or a build, counts as one.
	failed=$((failed + (status && !counted ? 1 : counted)))
	echo "== make $step: $( ((status)) && echo FAILED || echo 'done') after $((SECONDS - began)) s"
done

echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" -eq 0 ]
