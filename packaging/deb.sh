#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: deb.sh WORK OUT
# Makes a package in the folder OUT of what is installed under WORK/debian/pmucheck.
set -eu
umask 022

here=$(dirname "$(realpath "$0")")
out=$(realpath "$2")
cd "$1"
root=debian/pmucheck
docs=$root/usr/share/doc/pmucheck
version=$($root/usr/bin/pmucheck --version | cut -d ' ' -f 2)
maintainer="${DEBFULLNAME:-Local build} <${DEBEMAIL:-root@localhost}>"

{
	printf 'Source: pmucheck\nMaintainer: %s\n' "$maintainer"
	cat "$here/control"
} >debian/control
cat >debian/changelog <<END
pmucheck ($version) unstable; urgency=medium

  * Built from source with make deb.

 -- $maintainer  $(date -R -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")
END

install -D -m 644 -t $docs "$here/copyright" debian/changelog
gzip -9n $docs/changelog $root/usr/share/man/man1/pmucheck.1
strip --remove-section=.comment $root/usr/libexec/pmucheck/*
mkdir $root/DEBIAN
(cd $root && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)
dpkg-shlibdeps $root/usr/libexec/pmucheck/*
dpkg-gencontrol -P$root
dpkg-deb --root-owner-group --build $root "$out"
