// SPDX-License-Identifier: GPL-2.0
#include "kernel_log.h"

#include <errno.h>
#include <fcntl.h>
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

int kernel_log_open(void)
{
	return open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

const char *kernel_log_next(int log)
{
	static char record[8192];

	for (;;) {
		ssize_t size = read(log, record, sizeof(record) - 1);
		const char *message;

		/* EPIPE: older records were overwritten. */
		if (size < 0 && errno == EPIPE)
			continue;
		if (size <= 0)
			return NULL;
		record[size] = '\0';
		record[strcspn(record, "\n")] = '\0';
		message = strchr(record, ';');
		if (message && strtoul(record, NULL, 10) < FIRST_USER_PRIORITY)
			return message + 1;
	}
}

void kernel_log_watch(void)
{
	log_fd = kernel_log_open();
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
	const char *message;

	while (log_fd >= 0 && (message = kernel_log_next(log_fd)))
		if (is_splat(message))
			result_add_finding(result, "kernel log", "no kernel warning or oops",
					   message);
	if (new_taint && result->nr_findings == before) {
		char *seen = xasprintf("new taint flags 0x%lx; see dmesg", new_taint);

		result_add_finding(result, "/proc/sys/kernel/tainted", "no kernel warning or oops",
				   seen);
		free(seen);
	}
	marked_taint |= new_taint;
	return result->nr_findings > before;
}
