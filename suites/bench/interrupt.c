// SPDX-License-Identifier: GPL-2.0
#include "interrupt.h"

#include <fcntl.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "engine/changes.h"
#include "engine/trace.h"
#include "probes/affinity.h"
#include "probes/wait.h"

#define DESCRIPTIONS "/sys/kernel/irq/"
#define TRIGGERS "/sys/kernel/debug/irq/irqs/"
#define LONGEST_LINE 4096

struct interrupts find_interrupts(const char *pattern)
{
	struct interrupts found = { 0 };
	glob_t paths = { 0 };

	if (access(TRIGGERS, W_OK))
		rule_skip("interrupts cannot be raised; it takes CONFIG_GENERIC_IRQ_DEBUGFS, and "
			  "debugfs mounted");
	glob(DESCRIPTIONS "*", 0, NULL, &paths);
	for_each(path, paths.gl_pathv, paths.gl_pathc) {
		char names[LONGEST_LINE] = "";

		read_setting(str("%s/actions", *path), names, sizeof(names));
		if (glob_matches(pattern, names) && found.count < MAX_INTERRUPTS)
			found.numbers[found.count++] =
				parse_decimal(after_prefix(*path, DESCRIPTIONS));
	}
	globfree(&paths);
	return found;
}

static bool trigger(int number)
{
	int fd = open(str(TRIGGERS "%d", number), O_WRONLY | O_CLOEXEC);
	bool done = fd >= 0 && write(fd, "trigger", strlen("trigger")) > 0;

	if (fd >= 0)
		close(fd);
	return done;
}

static bool raise_one(int number)
{
	const char *counts = str(DESCRIPTIONS "%d/per_cpu_count", number);
	char before[LONGEST_LINE] = "", now[LONGEST_LINE] = "";
	struct cpuset handlers;

	read_setting(counts, before, sizeof(before));
	if (!trigger(number))
		rule_skip("the controller of interrupt %d cannot raise it", number);
	trace_add(STEP_INTERRUPT, number, 0, 0);
	if (!wait_until(read_setting(counts, now, sizeof(now)) || strcmp(before, now) != 0,
			TIMEOUT_KERNEL))
		return false;
	/* We can run on the handler's CPU only when it is done. */
	read_setting(str("/proc/irq/%d/effective_affinity_list", number), now, sizeof(now));
	cpuset_parse(&handlers, now);
	for_each_cpu(cpu, &handlers)
		pin_to_cpu(cpu);
	return true;
}

bool raise_interrupts(const struct interrupts *interrupts)
{
	bool any = false;

	for_each(number, interrupts->numbers, interrupts->count)
		any |= raise_one(*number);
	return any;
}
