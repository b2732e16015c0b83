#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Copies kselftest.h and kselftest_harness.h into the folder $1, from the kernel tree $2 if given,
# else from the host's kernel source by way of a cache. With --find, only prints that source.
set -eu

out=$1
tree=${2:-}
within=tools/testing/selftests

host_source() {
	find /usr/src -maxdepth 1 -name 'linux-source-*.tar.*' 2>/dev/null | sort -V | tail -n 1 |
		grep . && return
	for folder in /usr/src/linux* /usr/src/kernels/* "/lib/modules/$(uname -r)/build"; do
		[ -f "$folder/$within/kselftest_harness.h" ] && echo "$folder" && return
	done
	return 1
}

if [ "$out" = --find ]; then
	host_source
	exit
fi
[ -n "$tree" ] || tarball=$(host_source) || tarball=
[ ! -d "${tarball:-}" ] || tree=$tarball

if [ -n "$tree" ]; then
	from=$tree/$within
	# A build folder (O=) points at its source.
	[ -f "$from/kselftest.h" ] || from=$tree/source/$within
	if [ ! -f "$from/kselftest.h" ]; then
		echo "KDIR=$tree has no $within/kselftest.h; name a kernel source tree." >&2
		exit 1
	fi
else
	if [ -z "$tarball" ]; then
		echo "kselftest.h is needed: run 'make setup', or pass KDIR=<kernel source tree>." >&2
		exit 1
	fi
	name=$(basename "${tarball%.tar.*}")
	cache=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/pmucheck
	mkdir -p "$cache" 2>/dev/null && [ -w "$cache" ] || cache=$out
	from=$cache/kselftest-$name-$(stat -c %Y "$tarball")
	if [ ! -f "$from/kselftest.h" ]; then
		echo "Taking kselftest's headers from $tarball (once)."
		mkdir -p "$from"
		scratch=$(mktemp -d "$from/part.XXXXXX")
		tar -xf "$tarball" -C "$scratch" --occurrence=1 --strip-components=4 \
			"$name/$within/kselftest.h" "$name/$within/kselftest_harness.h"
		mv "$scratch/kselftest_harness.h" "$scratch/kselftest.h" "$from"
		rmdir "$scratch"
	fi
fi
mkdir -p "$out"
cp "$from/kselftest_harness.h" "$from/kselftest.h" "$out"
