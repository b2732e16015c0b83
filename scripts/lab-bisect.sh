#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# For `git bisect run`, from the top of a kernel tree. See docs/lab.md.

checkout=$(dirname "$(realpath "$0")")/..
"$checkout/scripts/apt-install.sh" python3 || exit 128
PYTHONPATH=$checkout exec python3 -m runners.lab.jobs.bisect "$@"
