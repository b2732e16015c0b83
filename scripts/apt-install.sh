#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: apt-install.sh PACKAGE...
# Installs those Debian packages that are missing. Needs no root when none is.
set -eu

if ! command -v apt-get >/dev/null; then
	echo "This system has no apt. Install its equivalents of: $*" >&2
	exit 1
fi

installed=$(dpkg-query -W -f '<${db:Status-Status} ${Package}>' "$@" 2>/dev/null) || true
missing=
for package in "$@"; do
	case $installed in
	*"<installed $package>"*) ;;
	*) missing="$missing $package" ;;
	esac
done
[ -n "$missing" ] || exit 0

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
