#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: apt-install.sh [--missing] PACKAGE...
# Installs those Debian packages for which this host has no equivalent. Needs no root when there is
# none. Without apt it names them and fails; with --missing it only lists them.
set -eu

# The program, header or file that the project uses a package for.
purpose() {
	case $1 in
	acpica-tools) echo iasl ;;
	device-tree-compiler) echo dtc ;;
	dpkg-dev) echo dpkg-shlibdeps ;;
	gcc-*) echo "${1#gcc-}-gcc" | sed s/x86-64/x86_64/ ;;
	libc6-dev) echo stdio.h ;;
	libcap-dev) echo sys/capability.h ;;
	libelf-dev) echo gelf.h ;;
	libjansson-dev) echo jansson.h ;;
	libssl-dev) echo openssl/ssl.h ;;
	libxml2-utils) echo xmllint ;;
	linux-perf) echo perf ;;
	linux-source) echo "kselftest.h, by KDIR=<kernel source tree>" ;;
	man-db) echo man ;;
	util-linux) echo setpriv ;;
	xz-utils) echo xz ;;
	*) echo "$1" ;;
	esac
}

has() {
	thing=$(purpose "$1")
	case $thing in
	kselftest.h*) "$(dirname "$0")/kselftest-headers.sh" --find ;;
	*.h) echo "#include <$thing>" | gcc -E - ;;
	*) command -v "$thing" ;;
	esac >/dev/null 2>&1
}

list_only=
if [ "${1:-}" = --missing ]; then
	list_only=yes
	shift
fi

installed=$(dpkg-query -W -f '<${db:Status-Status} ${Package}>' "$@" 2>/dev/null) || true
command -v apt-get >/dev/null || installed=
missing=
for package in "$@"; do
	case $installed in
	*"<installed $package>"*) ;;
	*) has "$package" || missing="$missing $package" ;;
	esac
done
[ -n "$missing" ] || exit 0

list() {
	for package in $missing; do
		echo "$1$(purpose "$package") (Debian's $package)"
	done
}

if [ -n "$list_only" ]; then
	list ""
	exit 0
elif ! command -v apt-get >/dev/null; then
	echo "This host lacks, and has no apt to install:" >&2
	list "  " >&2
	exit 1
fi

apt_get() {
	set -- env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 "$@"
	[ "$(id -u)" = 0 ] || set -- sudo "$@"
	"$@" >&2
}

install_missing() {
	# shellcheck disable=SC2086 # one word per package
	apt_get install -y --no-install-recommends $missing
}

echo "Installing:$missing" >&2
# The first attempt fails where the package lists are absent or stale.
install_missing 2>/dev/null || { apt_get update && install_missing; }
