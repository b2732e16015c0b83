// SPDX-License-Identifier: GPL-2.0
#include "kernel_log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The taint flags that mean a defect: D (oops), B (bad page), W (warning), L (soft lockup). */
#define DEFECT_TAINTS (1UL << 7 | 1UL << 5 | 1UL << 9 | 1UL << 14)
#define FIRST_USER_PRIORITY 8

static int log_fd = -1, taint_fd = -1;
static unsigned long marked_taint;

static unsigned long read_taint(void)
{
	char text[32] = "";

	if (taint_fd < 0 || pread(taint_fd, text, sizeof(text) - 1, 0) < 0)
		return 0;
	return strtoul(text, NULL, 10) & DEFECT_TAINTS;
}

void kernel_log_watch(void)
{
	log_fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	taint_fd = open("/proc/sys/kernel/tainted", O_RDONLY | O_CLOEXEC);
	kernel_log_mark();
}

void kernel_log_mark(void)
{
	if (log_fd >= 0)
		lseek(log_fd, 0, SEEK_END);
	marked_taint = read_taint();
}

/* Drivers also log a plain line when they refuse an event; that is no defect. */
static bool is_splat(const char *message)
{
	static const char *const openings[] = {
		"WARNING: ",
		"BUG: ",
		"kernel BUG ",
		"Oops",
		"Internal error: ",
		"Unable to handle ",
		"UBSAN: ",
		"watchdog: BUG: ",
		"general protection fault",
		"unchecked MSR access",
		"INFO: task ",
		"rcu: INFO: ",
		"Kernel attempted to ",
	};

	for_each(opening, openings, COUNT_OF(openings))
		if (after_prefix(message, *opening))
			return true;
	return false;
}

bool kernel_log_collect(struct result *result)
{
	unsigned long new_taint = read_taint() & ~marked_taint;
	size_t before = result->nr_findings;
	char record[8192];

	while (log_fd >= 0) {
		ssize_t size = read(log_fd, record, sizeof(record) - 1);
		char *message;

		/* EPIPE: older records were overwritten. */
		if (size < 0 && errno == EPIPE)
			continue;
		if (size <= 0)
			break;
		record[size] = '\0';
		record[strcspn(record, "\n")] = '\0';
		message = strchr(record, ';');
		if (message && strtoul(record, NULL, 10) < FIRST_USER_PRIORITY &&
		    is_splat(message + 1))
			result_add_finding(result, "kernel log", "no kernel warning or oops",
					   message + 1);
	}
	if (new_taint && result->nr_findings == before) {
		snprintf(record, sizeof(record), "new taint flags 0x%lx; see dmesg", new_taint);
		result_add_finding(result, "/proc/sys/kernel/tainted", "no kernel warning or oops",
				   record);
	}
	marked_taint |= new_taint;
	return result->nr_findings > before;
}
