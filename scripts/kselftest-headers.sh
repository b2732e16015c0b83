#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: kselftest-headers.sh FOLDER [SOURCE] | --find
# Copies kselftest.h and kselftest_harness.h into FOLDER from SOURCE, which is a kernel tree or its
# tarball. Without one, it takes what `make dist` packed, or else the host's kernel source.
# With --find, it only prints that source.
set -eu

out=$1
source=${2:-}
within=tools/testing/selftests
packed=$(dirname "$0")/../kselftest

# A kernel's build folder points at its source.
headers_in() {
	for folder in "$1/$within" "$1/source/$within" "$1"; do
		[ -f "$folder/kselftest_harness.h" ] && echo "$folder" && return
	done
	return 1
}

host_source() {
	root=${PMUCHECK_HOST_ROOT:-}
	rpm=${HOME:-/nonexistent}/rpmbuild
	for tree in "$packed" "$root"/usr/src/linux* "$root"/usr/src/kernel* \
		"$root"/usr/src/kernels/* "$root"/usr/src/debug/kernel*/linux* \
		"$root"/lib/modules/*/source "$root"/lib/modules/*/build \
		"$rpm"/BUILD/kernel*/linux* "$rpm"/BUILD/kernel*/kernel*/linux*; do
		headers_in "$tree" && return
	done
	for tarball in "$root"/usr/src/linux-source-*.tar* "$root"/usr/src/linux-source-*/*.tar* \
		"$root"/usr/src/linux-[0-9]*.tar* "$rpm"/SOURCES/linux-[0-9]*.tar*; do
		case $tarball in
		*.tar | *.tar.xz | *.tar.gz | *.tar.bz2 | *.tar.zst) [ ! -f "$tarball" ] || echo "$tarball" ;;
		esac
	done | sort -V | tail -n 1 | grep .
}

# Reading a tarball takes many seconds, so the headers are kept.
unpacked() {
	cache=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/pmucheck
	mkdir -p "$cache" 2>/dev/null && [ -w "$cache" ] || cache=$out
	kept=$cache/kselftest-$(basename "${1%.tar*}")-$(stat -L -c %Y-%s "$1")
	if [ ! -f "$kept/kselftest.h" ]; then
		echo "Taking kselftest's headers from $1 (once)." >&2
		mkdir -p "$kept"
		scratch=$(mktemp -d "$kept/part.XXXXXX")
		tar -xf "$1" -C "$scratch" --wildcards --no-wildcards-match-slash \
			--strip-components=4 "*/$within/kselftest.h" "*/$within/kselftest_harness.h" &&
			mv "$scratch/kselftest_harness.h" "$scratch/kselftest.h" "$kept"
		rm -r "$scratch"
	fi
	echo "$kept"
}

if [ "$out" = --find ]; then
	host_source
	exit
fi
if [ -z "$source" ] && ! source=$(host_source); then
	echo "kselftest.h is needed: run 'make setup', or pass KDIR=<kernel source tree or tarball>." >&2
	exit 1
fi
tree=$source
[ ! -f "$source" ] || tree=$(unpacked "$source")
if ! from=$(headers_in "$tree"); then
	echo "$source has no $within/kselftest.h; pass KDIR=<kernel source tree or tarball>." >&2
	exit 1
fi
mkdir -p "$out"
cp "$from/kselftest_harness.h" "$from/kselftest.h" "$out"
