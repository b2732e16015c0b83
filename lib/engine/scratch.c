// SPDX-License-Identifier: GPL-2.0
#include "scratch.h"

#include <stdarg.h>
#include <stdlib.h>

#include "report.h"
#include "results/sentences.h"

static struct scrap {
	struct scrap *next;
	void *memory;
} *scraps;

void *scratch_keep(void *memory)
{
	struct scrap *scrap = allocated(malloc(sizeof(*scrap)));

	scrap->memory = allocated(memory);
	scrap->next = __atomic_exchange_n(&scraps, scrap, __ATOMIC_RELAXED);
	return memory;
}

void scratch_free(void)
{
	while (scraps) {
		struct scrap *scrap = scraps;

		scraps = scrap->next;
		free(scrap->memory);
		free(scrap);
	}
}

void *rule_alloc(size_t size)
{
	return scratch_keep(calloc(1, size ? size : 1));
}

const char *str(const char *format, ...)
{
	const char *text;
	va_list args;

	va_start(args, format);
	text = scratch_keep(xvasprintf(format, args));
	va_end(args);
	return text;
}

const char *cpus_text(const struct cpuset *cpus)
{
	return cpuset_first(cpus) < 0 ? "none" : scratch_keep(cpuset_format(cpus));
}

const char *quoted(const char *value)
{
	return value ? str("\"%s\"", value) : "no such file";
}

const char *outcome_text(int error)
{
	return scratch_keep(outcome_sentence(FINDING_OPEN, error));
}
