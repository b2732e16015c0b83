#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: apt-install.sh [--missing] PACKAGE...
# Installs those Debian packages for which this host has no equivalent. Needs no root when there is
# none. Where it cannot, it names them, gives this distribution's command, and fails. With --missing
# it only lists them.
set -eu

# What dnf, zypper, apk and pacman call the packages that a run needs; - is for none.
other_names() {
	case $1 in
	gcc | make) echo "$1 $1 $1 $1" ;;
	libc6-dev) echo glibc-devel glibc-devel musl-dev glibc ;;
	linux-libc-dev) echo kernel-headers linux-glibc-devel linux-headers linux-api-headers ;;
	libcap-dev) echo libcap-devel libcap-devel libcap-dev libcap ;;
	libjansson-dev) echo jansson-devel libjansson-devel jansson-dev jansson ;;
	linux-source) echo - kernel-source - - ;;
	python3) echo python3 python3 python3 python ;;
	*) echo - - - - ;;
	esac
}

# The program, header or file that the project uses a package for.
purpose() {
	case $1 in
	acpica-tools) echo iasl ;;
	device-tree-compiler) echo dtc ;;
	dpkg-dev) echo dpkg-shlibdeps ;;
	gcc) echo "${CC:-cc}" ;;
	gcc-*) echo "${1#gcc-}-gcc" | sed s/x86-64/x86_64/ ;;
	libc6-dev) echo stdio.h ;;
	libcap-dev) echo sys/capability.h ;;
	libelf-dev) echo gelf.h ;;
	libjansson-dev) echo jansson.h ;;
	libssl-dev) echo openssl/ssl.h ;;
	libxml2-utils) echo xmllint ;;
	linux-libc-dev) echo linux/perf_event.h ;;
	linux-perf) echo perf ;;
	linux-source) echo "kselftest.h, by KDIR=<kernel source tree or tarball>" ;;
	man-db) echo man ;;
	util-linux) echo setpriv ;;
	xz-utils) echo xz ;;
	*) echo "$1" ;;
	esac
}

has() {
	thing=$(purpose "$1")
	# shellcheck disable=SC2086 # both may hold several words
	case $thing in
	kselftest.h*) "$(dirname "$0")/kselftest-headers.sh" --find ;;
	*.h) echo "#include <$thing>" | ${CC:-cc} ${CPPFLAGS:-} -E - ;;
	*) command -v "${thing%% *}" ;;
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

give_command() {
	column=0
	for command in 'dnf install' 'zypper install' 'apk add' 'pacman -S --needed'; do
		column=$((column + 1))
		command -v "${command%% *}" >/dev/null || continue
		names=
		for package in $missing; do
			name=$(other_names "$package" | cut -d ' ' -f $column)
			[ "$name" = - ] || names="$names $name"
		done
		[ -z "$names" ] || echo "As root, run: $command$names"
		return
	done
}

ask_for_root() {
	echo "This host lacks packages. As root, run: apt-get update && apt-get install$missing" >&2
	echo "Without root, run 'make bundle' on another host and copy the folder here;" \
		"see docs/install.md." >&2
	exit 1
}

if [ -n "$list_only" ]; then
	list ""
	exit 0
elif ! command -v apt-get >/dev/null; then
	echo "This host lacks:" >&2
	list "  " >&2
	give_command >&2
	case $missing in
	*linux-source*) echo "A release archive of pmucheck (make dist) has kselftest.h in it." >&2 ;;
	esac
	exit 1
elif [ "$(id -u)" != 0 ] && ! sudo true 2>/dev/null; then
	ask_for_root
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
