#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A guest's first process. console.py reads the "pmucheck-lab:" lines, and stops QEMU at the last.
export PATH=/pmucheck:/bin HOME=/ PMUCHECK_COUNTERS=/lab/counters

/bin/busybox --install -s /bin
mkdir -p /dev /proc /sys /tmp
chmod 1777 /tmp
mount -t devtmpfs dev /dev
mount -t proc proc /proc
mount -t sysfs sys /sys
mount -t debugfs debug /sys/kernel/debug 2>/dev/null
mount -t tracefs tracing /sys/kernel/tracing 2>/dev/null
# Beside the root, one cgroup that nothing runs in.
# It gets the perf_event controller only once the root's list of controllers has been changed.
(
	mount -t cgroup2 cgroup /sys/fs/cgroup && cd /sys/fs/cgroup && mkdir empty &&
		echo +cpuset >cgroup.subtree_control && echo -cpuset >cgroup.subtree_control
) 2>/dev/null
exec </dev/console >/dev/console 2>&1

# Without an RTC, the wall clock would equal the monotonic one.
[ "$(date +%Y)" != 1970 ] || date -s 1971-01-01 >/dev/null

if sh -e /lab/setup; then
	while read -r pmu; do
		# shellcheck disable=SC2086 # it may be a glob
		set -- /sys/bus/event_source/devices/$pmu
		[ -e "$1" ] || printf '\npmucheck-lab: absent %s\n' "$pmu"
	done </lab/pmus
	if [ ! -e /lab/commands ]; then
		echo "pmucheck is on the PATH. Leave with 'exit'."
		setsid cttyhack sh
		poweroff -f
	fi
	printf '\npmucheck-lab: begin\n'
	sh /lab/commands </dev/null
	printf '\npmucheck-lab: status %d\n' $?
fi
dmesg
echo "pmucheck-lab: end"
sleep 3600
