// SPDX-License-Identifier: GPL-2.0
#include "kernel_log.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "splat_report.h"

#define DURING_RULE "during this rule"
#define DURING_BATCH "during this rule, or one that ran beside it"
#define FIRST_USER_PRIORITY 8
/* Another CPU may still be printing its report, though not without end. */
#define QUIET_MS 100
#define LONGEST_POLL_NS 2000000000ULL

/* What anyone may read, where the log is for root. The counts are there from Linux 6.2 on. */
static struct gauge {
	const char *path;
	unsigned long mask;
	enum splat splat;
	int fd;
	unsigned long value;
} gauges[] = {
	{ .path = "/sys/kernel/oops_count", .mask = ~0UL, .splat = SPLAT_OOPS },
	{ .path = "/sys/kernel/warn_count", .mask = ~0UL, .splat = SPLAT_WARNING },
	/* The flag D (oops); then B (bad page), W (warning) and L (soft lockup). */
	{ .path = "/proc/sys/kernel/tainted", .mask = 1UL << 7, .splat = SPLAT_OOPS },
	{ .path = "/proc/sys/kernel/tainted",
	  .mask = 1UL << 5 | 1UL << 9 | 1UL << 14,
	  .splat = SPLAT_WARNING },
};

static int log_fd = -1;
static const char *phase; /* NULL unless we are watching */
static struct splat_report report;
static struct strings troubles;
/* The rules beside the one that runs now, and those beside the next. */
static struct strings company, next_company;
/* A splat whose task was of a rule whose result is not yet due. */
static struct waiting_report {
	char *name;
	struct splat_report report;
} *waiting;
static size_t nr_waiting;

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

/* The gauge of the gravest kind that has moved since the last call, or NULL. */
static const struct gauge *read_gauges(void)
{
	const struct gauge *moved = NULL;

	for_each(gauge, gauges, COUNT_OF(gauges)) {
		unsigned long before = gauge->value;
		char text[32] = "";

		if (gauge->fd >= 0 && pread(gauge->fd, text, sizeof(text) - 1, 0) > 0)
			gauge->value = strtoul(text, NULL, 10) & gauge->mask;
		if (gauge->value != before && (!moved || gauge->splat > moved->splat))
			moved = gauge;
	}
	return moved;
}

void kernel_log_watch(void)
{
	if (phase)
		return;
	log_fd = kernel_log_open();
	if (log_fd >= 0)
		lseek(log_fd, 0, SEEK_END);
	for_each(gauge, gauges, COUNT_OF(gauges))
		gauge->fd = open(gauge->path, O_RDONLY | O_CLOEXEC);
	read_gauges();
	phase = WHILE_READING;
}

/* Returns whether a splat began. */
static bool read_log(bool expects_splat)
{
	uint64_t end = monotonic_ns() + LONGEST_POLL_NS;
	struct pollfd log = { .fd = log_fd, .events = POLLIN };
	bool began = false;

	while (log_fd >= 0 && monotonic_ns() < end) {
		const char *message = kernel_log_next(log_fd);

		if (message)
			began |= splat_report_read(&report, message, phase);
		else if (!(began || expects_splat) || poll(&log, 1, QUIET_MS) <= 0)
			break;
	}
	return began;
}

static void end_batch(void)
{
	if (report.splat && report.signer && report.signer <= company.count) {
		*APPEND(waiting, nr_waiting) =
			(struct waiting_report){ xstrdup(company.items[report.signer - 1]),
						 report };
		report = (struct splat_report){ 0 };
	}
	strings_free(&company);
}

void kernel_log_add_company(const char *name)
{
	strings_add(&next_company, xstrdup(name));
}

void kernel_log_poll(const char *next_phase)
{
	const struct gauge *moved;

	if (!phase)
		return;
	moved = read_gauges();
	if (read_log(moved))
		read_gauges(); /* or the same splat would be reported again */
	else if (moved)
		splat_report_unseen(&report, moved->splat, moved->path, phase);
	phase = next_phase;
}

void kernel_log_begin_rule(void)
{
	kernel_log_poll(next_company.count ? DURING_BATCH : DURING_RULE);
	end_batch();
	company = next_company;
	next_company = (struct strings){ 0 };
}

bool kernel_log_has_splat(void)
{
	kernel_log_poll(phase);
	return report.splat;
}

void kernel_log_add_trouble(char *cause)
{
	strings_add(&troubles, cause);
}

void kernel_log_judge(struct result *result, bool is_last)
{
	/* Thousands of results may follow each other with no live rule between them. */
	if (is_last || (phase && strcmp(phase, BETWEEN_RULES) != 0))
		kernel_log_poll(BETWEEN_RULES);
	end_batch();
	for_each(each, waiting, nr_waiting)
		if (strcmp(each->name, result->name) == 0)
			splat_report_move(&each->report, result);
	for_each(cause, troubles.items, troubles.count)
		result_make_error(result, *cause);
	strings_free(&troubles);
	splat_report_move(&report, result);
}
