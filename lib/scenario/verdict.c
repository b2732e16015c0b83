// SPDX-License-Identifier: GPL-2.0
#include "verdict.h"

#include <stdlib.h>

#include "engine/needs.h"
#include "probes/control.h"

static const char *const meanings[NR_QUANTITIES] = {
	[SEEN_ERRNO] = "the result",
	[SEEN_POLL] = "what poll() reports",
	[SEEN_TASKS] = "the tasks in its samples",
	[SEEN_CPUS] = "the CPUs in its records",
	[SEEN_CLOEXEC] = "FD_CLOEXEC",
	[SEEN_MEMBERS] = "the members of its group",
	[SEEN_COUNT] = "its count",
	[SEEN_LOST] = "its lost samples",
	[SEEN_ENABLED] = "the ns that time_enabled has gained",
	[SEEN_RUNNING] = "the ns that time_running has gained",
	[SEEN_WAITING] = "the ns for which it was enabled, and did not run",
	[SEEN_OVERRUN] = "the ns by which time_running exceeds time_enabled",
	[SEEN_BEYOND_CLOCK] = "the ns by which its times have outrun the clock",
	[SEEN_CLOCK_AHEAD] = "the ns by which its count exceeds twice its time running",
	[SEEN_CLOCK_BEHIND] = "the ns by which its time running exceeds twice its count",
	[SEEN_PAGE_BEHIND] = "how far its user page is behind read()",
	[SEEN_PAGE_AHEAD] = "how far its user page is ahead of read()",
	[SEEN_PAGE_TIME_AHEAD] = "the ns by which its user page is ahead of read()",
	[SEEN_TRAPS] = "its SIGTRAPs",
	[SEEN_SIGNALS] = "its O_ASYNC signals",
	[SEEN_SAMPLES] = "its samples",
	[SEEN_NAMES] = "its records of new names",
	[SEEN_EXEC_NAMES] = "its records of an exec",
	[SEEN_MAPPINGS] = "its records of mapped files",
	[SEEN_FORKS] = "its records of forks",
	[SEEN_EXITS] = "its records of exits",
	[SEEN_READS] = "its records of a child's count",
	[SEEN_READ_TOTAL] = "the sum of those counts",
	[SEEN_SWITCHES] = "its records of switches",
	[SEEN_UNTHROTTLED] = "its samples beyond the limit of one in a tick",
	[SEEN_UNFINISHED] = "its samples in user mode whose deferred call chain never came",
	[SEEN_NAMESPACES] = "its records of namespaces",
	[SEEN_ACCOUNTED] = "the records that were read, or reported lost",
	[SEEN_TRACED] = "the bytes of trace that its AUX area has had",
	[SEEN_GAIN] = "what its count has gained",
	[SEEN_FALL] = "what its count has lost",
	[FLAW_READ_SIZE] = "read() gives another size than read_format calls for",
	[FLAW_READ_ID] = "read() gives another event's id",
	[FLAW_USER_PAGE] = "the user page misplaces the ring",
	[FLAW_USER_READ] = "the user page and the counter add up to no count between two reads",
	[FLAW_RECORD_SIZE] = "a record does not decode to its size",
	[FLAW_UNASKED_RECORD] = "a record comes that was not asked for",
	[FLAW_UNASKED_FLAG] = "a record has a flag that was not asked for",
	[FLAW_RECORD_ID] = "a record has another event's id",
	[FLAW_RECORD_TASK] = "a record misstates a task's process, parent or namespace",
	[FLAW_RECORD_TIME] = "a record's time is not on the event's clock",
	[FLAW_SAMPLE_MODE] = "a sample shows the kernel, which is excluded",
	[FLAW_SAMPLE_FIELD] = "a sample's field has an impossible value",
	[FLAW_CALL_CHAIN] = "a call chain is malformed, too long, or has an excluded part",
	[FLAW_WORKER_STATE] = "a sample gives user state to a worker of the kernel",
	[FLAW_AUX_RECORD] = "an AUX record goes back, leaves the free room, or misstates the mode",
	[FLAW_MAPPED_INODE] = "a record gives another device or inode than /proc/self/maps",
	[FLAW_MAPPED_FILE] = "a record misdescribes a mapped file",
	[FLAW_STRAY_SIGNAL] = "a SIGTRAP comes that no event asked for",
	[FLAW_DEATH] = "a task is killed",
	[FLAW_DAMAGE] =
		"afterwards, a new event runs and counts nothing, or the tracer stays taken",
	[FLAW_OPEN_COUNTERS] = "afterwards, RDPMC is allowed though no event is mapped",
	[FLAW_HANG] = "a task hangs",
	[FLAW_SPLAT] = "the kernel logs a call trace",
};

static const char *printed(void (*print)(FILE *, const void *), const void *what)
{
	char *text = NULL;
	size_t size;
	FILE *out = allocated(open_memstream(&text, &size));
	const char *kept;

	print(out, what);
	fclose(out);
	kept = str("%s", text);
	free(text);
	return kept;
}

static void put_step(FILE *out, const void *step)
{
	print_step(out, step);
}

static void put_heading(FILE *out, const void *unused)
{
	(void)unused;
	print_heading(out, &stage->setting.counter);
}

static void put_value(FILE *out, const void *seen)
{
	const struct observation *observation = seen;

	print_quantity(out, observation->quantity, observation->value);
}

static const char *value_text(const struct trial *trial, uint64_t value)
{
	return printed(put_value, &(struct observation){ trial->seen.quantity, 0, value });
}

static const char *bounds_text(const struct trial *trial)
{
	struct range bounds = trial->bounds;
	const char *least = value_text(trial, bounds.least), *most = value_text(trial, bounds.most);

	if (bounds.least == bounds.most)
		return least;
	if (IS_SET(trial->seen.quantity))
		return (trial->seen.value & bounds.least) == bounds.least ?
			       str("only %s", most) :
			       str("%s at least", least);
	if (bounds.most == ENDLESS)
		return str("at least %s", least);
	return bounds.least ? str("%s to %s", least, most) : str("at most %s", most);
}

const char *name_of_failure(const struct scenario *scenario, const struct trial *trial)
{
	const char *what = names_of(QUANTITY)->items[trial->seen.quantity];
	size_t place = trial->step;

	for_each(step, scenario->steps, trial->seen.event ? scenario->nr_steps : 0)
		if (step->verb == DO_OPEN && (int)step->with[EVENT] == trial->seen.event)
			return str("%s of %s", what, names_of(KIND)->items[step->with[KIND]]);
	if (trial->seen.quantity != SEEN_ERRNO)
		return what;
	while (place && scenario->steps[place].verb == DO_EXPECT)
		place--;
	return str("%s of %s", what, verb_name(scenario->steps[place].verb));
}

void report_failure(struct scenario *scenario, const struct trial *trial, const char *offender)
{
	const char *meaning = meanings[trial->seen.quantity];
	const char *subject = trial->seen.event ? str("event %d: ", trial->seen.event) : "";

	offender = offender ?: name_of_failure(scenario, trial);
	state_failure(scenario, trial);
	if (IS_FLAW(trial->seen.quantity))
		expect_that(false, offender, "no such thing", str("%s%s", subject, meaning));
	else if (trial->seen.quantity == SEEN_ERRNO)
		expect_call(offender, trial->error ? 0 : ANY_ERRNO, trial->error,
			    .expected = bounds_text(trial));
	else if (IS_SET(trial->seen.quantity))
		expect_that(false, offender, str("%s%s: %s", subject, meaning, bounds_text(trial)),
			    value_text(trial, trial->seen.value));
	else
		expect_within(offender, trial->seen.value, trial->bounds.least, trial->bounds.most,
			      .expected = str("%s%s: %s", subject, meaning, bounds_text(trial)));
	rule_step(printed(put_heading, NULL));
	for_each(step, scenario->steps, scenario->nr_steps)
		rule_step(printed(put_step, step));
}

/* The model knows nothing of other users, nor of this one's limits. */
static void end_if_hindered(const struct scenario *scenario, const struct trial *trial,
			    const struct probe *control)
{
	if (trial->seen.quantity != SEEN_ERRNO || !control)
		return;
	if (trial->error == ENODATA)
		end_without_counter(control, -1, ANY_INTERFERENCE);
	if (scenario->steps[trial->step].verb == DO_MAP)
		need_locked_memory(trial->error);
}

/* Steps are skipped after an open that an older kernel may refuse. */
static NORETURN void skip_unplayed(const struct scenario *scenario, const struct trial *trial,
				   size_t place, const struct probe *control)
{
	for (size_t earlier = 0; earlier < place && control; earlier++)
		if (!trial->took_effect[earlier])
			need_feature(control->pmu, newest_feature(&scenario->steps[earlier]));
	rule_skip("this machine cannot do the step \"%s\"",
		  printed(put_step, &scenario->steps[place]));
}

bool expect_scenario(const struct facts *facts, struct scenario *scenario, const char *offender,
		     const struct probe *control)
{
	struct trial trial;

	fit_to_pmu(scenario, facts);
	for (int try = 1; (trial = try_scenario(scenario, facts)).has_failed; try++) {
		end_if_hindered(scenario, &trial, control);
		if (confirm_failure(scenario, facts, &trial)) {
			report_failure(scenario, &trial, offender);
			return false;
		}
		if (try == ATTEMPTS_WHEN_DISTURBED)
			rule_skip("the scenario fails only now and then; is the machine busy?");
	}
	for (size_t place = 0; place < scenario->nr_steps; place++)
		if (trial.was_skipped[place])
			skip_unplayed(scenario, &trial, place, control);
	return evidence(true);
}
