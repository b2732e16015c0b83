// SPDX-License-Identifier: GPL-2.0
#include "check.h"

#include <ctype.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "advice.h"
#include "changes.h"
#include "lanes.h"
#include "model/boot.h"
#include "options.h"
#include "relay.h"
#include "scratch.h"

#define PROGRESS_LINES_PER_TIMEOUT 100

static struct {
	bool breach_fails;
	bool *has_evidence;
	struct ledger *ledger; /* of a live rule */
	const struct rule *rule;
	const char *name;
	struct tag doubt; /* the skip that takes the place of a breach */
	pid_t pid;
	void (*undo)(void);
	struct result *result; /* of any other */
	jmp_buf end;
} current;

static void report(struct entry entry)
{
	entry.turn = lanes_turn();
	if (current.ledger)
		ledger_add(current.ledger, &entry);
	else
		entry_apply(&entry, current.result);
}

void check_has_evidence(void)
{
	*current.has_evidence = true;
}

void check_record(const struct finding *finding, bool only_warns)
{
	bool fails = (current.breach_fails && !only_warns) || options.strict;

	if (current.doubt.kind)
		rule_skip_for(current.doubt);
	if (fails)
		trace_freeze(finding->kind == FINDING_OPEN);
	report((struct entry){ .kind = fails ? ENTRY_FAILURE : ENTRY_WARNING,
			       .finding = *finding });
}

void rule_only_warn(void)
{
	current.breach_fails = false;
}

void rule_note(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report((struct entry){ .kind = ENTRY_NOTE,
			       .tag.detail = scratch_keep(xvasprintf(format, args)) });
	va_end(args);
}

void rule_note_for(struct tag tag)
{
	report((struct entry){ .kind = ENTRY_NOTE_ONCE, .tag = tag });
}

void rule_note_once(const char *text)
{
	rule_note_for((struct tag){ .detail = text });
}

static char *plain_name(const char *name)
{
	char *plain = scratch_keep(xstrdup(name));

	for (char *byte = plain; *byte; byte++) {
		*byte = (char)tolower((unsigned char)*byte);
		if (!strchr(MEASUREMENT_NAME_BYTES, *byte))
			*byte = '-';
	}
	return plain;
}

void check_measure(const char *name, uint64_t value, uint64_t least, uint64_t most)
{
	report((struct entry){ .kind = ENTRY_MEASUREMENT,
			       .measurement = { plain_name(name), value, least, most } });
}

void rule_measure(const char *name, uint64_t value)
{
	check_measure(name, value, 0, UINT64_MAX);
}

void rule_measure_least(const char *name, uint64_t value)
{
	report((struct entry){ .kind = ENTRY_LEAST,
			       .measurement = { plain_name(name), value, 0, UINT64_MAX } });
}

void rule_measure_until_wrong(const char *name, uint64_t value, uint64_t least, uint64_t most)
{
	report((struct entry){ .kind = ENTRY_UNTIL_WRONG,
			       .measurement = { plain_name(name), value, least, most } });
}

void rule_step(const char *line)
{
	report((struct entry){ .kind = ENTRY_STEP, .tag = { .subject = line } });
}

void rule_defer(void (*undo)(void))
{
	current.undo = undo;
}

void rule_progress(void)
{
	static uint64_t next_ns;

	/* A line for each of 10,000 events would cost more than opening them. */
	if (monotonic_ns() < next_ns)
		return;
	next_ns = deadline_after(timeout_ms() / PROGRESS_LINES_PER_TIMEOUT);
	dprintf(STDOUT_FILENO, PROGRESS_LINE "\n");
}

void rule_end(void)
{
	if (!current.ledger)
		longjmp(current.end, 1);
	lanes_end_check();
	if (getpid() == current.pid) {
		if (current.undo)
			current.undo();
		changes_undo();
		current.ledger->ended = true;
	}
	_exit(EXIT_PASSED);
}

void rule_skip_for(struct tag cause)
{
	report((struct entry){ .kind = ENTRY_SKIP, .tag = cause });
	rule_end();
}

void rule_skip(const char *format, ...)
{
	const char *cause;
	va_list args;

	va_start(args, format);
	cause = scratch_keep(xvasprintf(format, args));
	va_end(args);
	rule_skip_for((struct tag){ .detail = cause });
}

bool may_be_left_out(const struct pmu *pmu)
{
	if (pmu->is_partial)
		report((struct entry){
			.kind = ENTRY_SKIP,
			.tag.detail = "the paste is partial, and lacks what this rule needs; "
				      "make a whole one with `pmucheck snapshot`" });
	return pmu->is_partial;
}

static const char *result_of(const char *rule, const struct pmu *pmu)
{
	const char *suite = str("%s", name_part(rule, NAME_SUITE));

	return str("%s.%s%s", suite, pmu->label, after_prefix(rule, suite));
}

void rule_blame(const char *prerequisite, const struct pmu *pmu, const char *trouble)
{
	rule_skip_for((struct tag){ TAG_PREREQUISITE, result_of(prerequisite, pmu), trouble });
}

void rule_doubt(const char *prerequisite, const struct pmu *pmu, const char *trouble)
{
	const char *name = result_of(prerequisite, pmu);

	if (current.rule->breach != NOT_COUNTED && strcmp(current.name, name) != 0)
		current.doubt = (struct tag){ TAG_PREREQUISITE, name, trouble };
}

void check_conclude(const struct rule *rule, bool has_evidence, struct result *result)
{
	if (result->nr_findings) {
		result_set_text(&result->says, rule->says);
		if (result->cause)
			result_note(result, "the rest was not checked: %s", result->cause);
		result_set_cause(result, (struct tag){ 0 });
	} else if (result->cause) {
		result->verdict = VERDICT_SKIP;
	} else if (!has_evidence) {
		result_make_error(result,
				  "the check compared nothing, which is a defect of pmucheck");
	}
}

struct result check_offline(const struct rule *rule, const struct pmu *pmu, const char *name)
{
	static struct result result;
	static bool has_evidence;

	result = result_new(name, VERDICT_PASS, NULL);
	has_evidence = false;
	current.breach_fails = IS_MUST(rule);
	current.has_evidence = &has_evidence;
	current.result = &result;
	if (!setjmp(current.end))
		rule->check(pmu);
	leave_helper(&(bool){ true }); /* a check that ends inside one jumps past that */
	scratch_free();
	check_conclude(rule, has_evidence, &result);
	advise(rule, pmu, &result);
	return result;
}

/* The suite undoes the changes after us, unless its own death is what sent the signal. */
static void undo_and_die(int number)
{
	if (getpid() == current.pid) {
		lanes_keep_steps();
		changes_undo();
	}
	raise(number);
}

/* What our parent has blocked or limited must not look like a defect of the kernel. */
static void shed_inheritance(void)
{
	static const int resources[] = { RLIMIT_NOFILE, RLIMIT_SIGPENDING };
	struct rlimit limit;
	sigset_t none;

	for_each(resource, resources, COUNT_OF(resources)) {
		getrlimit(*resource, &limit);
		limit.rlim_cur = limit.rlim_max;
		setrlimit(*resource, &limit);
	}
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

void check_live(const struct rule *rule, const struct pmu *pmu, const char *name,
		struct ledger *ledger)
{
	struct sigaction on_term = { .sa_handler = undo_and_die, .sa_flags = SA_RESETHAND };

	current.rule = rule;
	current.name = name;
	current.breach_fails = IS_MUST(rule);
	current.has_evidence = &ledger->has_evidence;
	current.ledger = ledger;
	current.pid = getpid();
	trace_into(&ledger->trace);
	lanes_report_to(ledger);
	sigaction(SIGTERM, &on_term, NULL);
	shed_inheritance();
	if ((rule->needs & REAL_HARDWARE) && is_modelled(pmu))
		rule_note("modelled: the counts are a model's, and say nothing of real hardware");
	rule->check(pmu);
	rule_end();
}
