#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: dist.sh OUT HEADERS [ARCH...]
# Packs the last commit into OUT, with kselftest's headers from the folder HEADERS. Each bundle is
# built from that archive, so the two cannot differ.
set -eu
umask 022

if [ ! -e .git ]; then
	echo "make dist packs a commit, so it needs a git checkout." >&2
	exit 1
fi
mkdir -p "$1"
out=$(realpath "$1")
headers=$2
shift 2
name=pmucheck-$(git show HEAD:lib/base/util.h | sed -n 's/.*PMUCHECK_VERSION "\(.*\)"/\1/p')
date=$(git log -1 --format=%ct)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The same input gives the same bytes.
pack() {
	tar -C "$work" --sort=name --mtime="@$date" --owner=0 --group=0 --numeric-owner \
		--mode=go-w -I 'gzip -9n' -cf "$out/$1.tar.gz" "$1"
	(cd "$out" && sha256sum "$1.tar.gz") >>"$work/SHA256SUMS"
	echo "$out/$1.tar.gz"
}

git diff --quiet HEAD || echo "Changes that are not committed are left out." >&2
git archive --prefix="$name/" -o "$work/commit.tar" HEAD
tar -xf "$work/commit.tar" -C "$work"
install -D -m 644 -t "$work/$name/kselftest" "$headers/kselftest.h" "$headers/kselftest_harness.h"
git rev-parse --short=12 HEAD >"$work/$name/.commit"
pack "$name"

for arch; do
	make -s -C "$work/$name" bundle KDIR= ARCH="$arch" BUNDLE="$work/$name-$arch" >/dev/null
	cp "$work/$name/LICENSE" "$work/$name-$arch"
	pack "$name-$arch"
done
mv "$work/SHA256SUMS" "$out"
