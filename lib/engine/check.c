// SPDX-License-Identifier: GPL-2.0
#include "check.h"

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "access.h"
#include "base/escape.h"
#include "changes.h"
#include "kernel_log.h"
#include "options.h"

struct cleanup {
	void (*undo)(void *);
	void *argument;
};

static struct {
	enum level level;
	struct result *result;
	struct cleanup *cleanups;
	size_t nr_cleanups;
	jmp_buf end;
} current;

void rule_defer(void (*undo)(void *), void *argument)
{
	*APPEND(current.cleanups, current.nr_cleanups) = (struct cleanup){ undo, argument };
}

static void *until_the_end(void *memory)
{
	rule_defer(free, allocated(memory));
	return memory;
}

void *rule_alloc(size_t size)
{
	return until_the_end(calloc(1, size ? size : 1));
}

const char *str(const char *format, ...)
{
	const char *text;
	va_list args;

	va_start(args, format);
	text = until_the_end(xvasprintf(format, args));
	va_end(args);
	return text;
}

const char *cpus_text(const struct cpuset *cpus)
{
	return cpuset_first(cpus) < 0 ? "none" : until_the_end(cpuset_format(cpus));
}

const char *quoted(const char *value)
{
	return value ? str("\"%s\"", value) : "no such file";
}

void rule_warn(const char *offender, const char *expected, const char *seen)
{
	result_add_finding(current.result, offender, expected, seen);
	if (current.result->verdict != VERDICT_FAIL)
		current.result->verdict = options.strict ? VERDICT_FAIL : VERDICT_WARN;
}

void rule_fail(const char *offender, const char *expected, const char *seen)
{
	rule_warn(offender, expected, seen);
	if (current.level == MUST)
		current.result->verdict = VERDICT_FAIL;
}

void rule_only_warn(void)
{
	current.level = SHOULD;
}

void rule_note(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	strings_add(&current.result->notes,
		    printable_copy(until_the_end(xvasprintf(format, args))));
	va_end(args);
}

void rule_end(void)
{
	longjmp(current.end, 1);
}

void rule_skip(const char *format, ...)
{
	const char *cause;
	va_list args;

	va_start(args, format);
	cause = until_the_end(xvasprintf(format, args));
	va_end(args);
	if (current.result->nr_findings) {
		rule_note("the rest was not checked: %s", cause);
	} else {
		current.result->verdict = VERDICT_SKIP;
		result_set_text(&current.result->cause, cause);
	}
	rule_end();
}

const char *unmet_need(const struct rule *rule, const struct machine *machine)
{
	if (!rule->needs)
		return NULL;
	if (!is_live(machine))
		return "needs a live kernel; run pmucheck on the machine itself";
	if (access_denied(ACCESS_OWN_TASK))
		return access_denied(ACCESS_OWN_TASK);
	if ((rule->needs & REAL_HARDWARE) && machine->identity.emulated)
		return "needs real hardware; this machine is emulated";
	if ((rule->needs & DISRUPTIVE) && !options.disruptive)
		return "changes system state; allow that with --disruptive";
	if ((rule->needs & CPU_WIDE_ACCESS) && access_denied(ACCESS_CPU_WIDE))
		return access_denied(ACCESS_CPU_WIDE);
	return rule->needs & KERNEL_ACCESS ? access_denied(ACCESS_KERNEL) : NULL;
}

static bool has_vanished(const struct pmu *pmu)
{
	return pmu != &pmu->machine->whole && access(str(PMU_ROOT "/%s", pmu->name), F_OK) &&
	       errno == ENOENT;
}

static void clean_up(void)
{
	while (current.nr_cleanups) {
		struct cleanup last = current.cleanups[--current.nr_cleanups];

		last.undo(last.argument);
	}
}

static void judge_aftermath(const struct pmu *pmu, struct result *result)
{
	const char *unrestored = changes_undo();

	if (result->verdict != VERDICT_PASS && has_vanished(pmu)) {
		struct result lost = result_new(result->name, VERDICT_ERROR,
						"the PMU vanished from sysfs during the run; "
						"was its driver unloaded?");

		result_free(result);
		*result = lost;
	}
	if (kernel_log_collect(result)) {
		result->verdict = VERDICT_FAIL;
		result_set_text(&result->cause, NULL);
	}
	if (unrestored) {
		result->verdict = VERDICT_ERROR;
		result_set_text(&result->cause, str("%s could not be restored", unrestored));
	}
	clean_up();
}

void check_run(const struct rule *rule, const struct pmu *pmu, struct result *result)
{
	current.level = rule->level;
	current.result = result;
	if (rule->needs)
		kernel_log_mark();
	if (!setjmp(current.end))
		rule->check(pmu);
	clean_up();
	if (rule->needs)
		judge_aftermath(pmu, result);
	if (result->nr_findings)
		result_set_text(&result->says, rule->says);
	current.result = NULL;
}
