#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Checks the POWER register masks in the kernel source tree $1, in 64-bit and 32-bit builds.
set -eu

tree=${1:?usage: check-perf-regs.sh KERNEL-TREE}
header=arch/powerpc/include/uapi/asm/perf_regs.h
project=$(dirname "$0")/..

if [ ! -f "$tree/$header" ]; then
	echo "$tree has no $header; name a kernel source tree." >&2
	exit 2
fi
# Nothing is generated or linked, so any target's front end will do.
for target in powerpc64le-linux-gnu powerpc-linux-gnu; do
	if ! clang --target=$target -fsyntax-only -Wall -Werror -include "$tree/$header" \
		"$project/suites/regs/header/invariants.c"; then
		echo "$header breaks an invariant on $target." >&2
		exit 1
	fi
done
if ! diff -u "$tree/$header" "$tree/tools/$header" >&2; then
	echo "tools/$header is not a copy of $header." >&2
	exit 1
fi
echo "$header holds, and so does its copy under tools/."
