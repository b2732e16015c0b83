// SPDX-License-Identifier: GPL-2.0
#include "verdict.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/changes.h"
#include "engine/options.h"
#include "engine/sample_rate.h"
#include "probes/affinity.h"
#include "probes/errata.h"
#include "probes/full_group.h"
#include "probes/unplug.h"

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
	[SEEN_NAMESPACES] = "its records of namespaces",
	[SEEN_ACCOUNTED] = "the records that were read, or reported lost",
	[FLAW_READ_SIZE] = "read() gives another size than read_format calls for",
	[FLAW_READ_ID] = "read() gives another event's id",
	[FLAW_USER_PAGE] = "the user page misplaces the ring",
	[FLAW_RECORD_SIZE] = "a record does not decode to its size",
	[FLAW_UNASKED_RECORD] = "a record comes that was not asked for",
	[FLAW_UNASKED_FLAG] = "a record has a flag that was not asked for",
	[FLAW_RECORD_ID] = "a record has another event's id",
	[FLAW_RECORD_TASK] = "a record's pid is not that of its tid",
	[FLAW_RECORD_TIME] = "a record's time is not on the event's clock",
	[FLAW_SAMPLE_MODE] = "a sample shows the kernel, which is excluded",
	[FLAW_SAMPLE_FIELD] = "a sample's field has an impossible value",
	[FLAW_CALL_CHAIN] = "a call chain is malformed, too long, or has an excluded part",
	[FLAW_WORKER_STATE] = "a sample gives user state to a worker of the kernel",
	[FLAW_MAPPED_FILE] = "a record misdescribes a mapped file",
	[FLAW_STRAY_SIGNAL] = "a SIGTRAP comes that no event asked for",
	[FLAW_DEATH] = "a task is killed",
	[FLAW_DAMAGE] = "afterwards, a new event runs and counts nothing",
	[FLAW_HANG] = "a task hangs",
	[FLAW_SPLAT] = "the kernel logs a call trace",
};

struct scenario *scenario_of(const char *text)
{
	static struct scenario scenario;
	const char *complaint;

	scenario.nr_steps = 0;
	complaint = parse_steps(text, &scenario);
	if (complaint)
		die("a scenario of pmucheck's own is malformed: %s", complaint);
	return &scenario;
}

static void choose_cpus(const struct pmu *pmu, struct setting *setting)
{
	struct cpuset cpus = cpus_to_visit(pmu), removable = { 0 };

	if (setting->may_disrupt)
		removable = unpluggable(&cpus);
	setting->cpus[ANY_CPU] = setting->cpus[SECOND_CPU] = -1;
	setting->cpus[FIRST_CPU] = cpuset_first(&cpus);
	cpuset_remove(&cpus, setting->cpus[FIRST_CPU]);
	cpuset_remove(&removable, setting->cpus[FIRST_CPU]);
	setting->may_unplug = cpuset_count(&removable);
	setting->cpus[SECOND_CPU] = cpuset_first(setting->may_unplug ? &removable : &cpus);
}

static bool samples(const struct pmu *pmu, int cpu)
{
	struct probe probe = working_event_on(pmu, cpu, THAT_COUNTS);

	probe.attr.sample_period = CONTROL_PERIOD;
	return !probe_errno(&probe) && !overflow_fault(probe_overflows(&probe));
}

static void choose_counter(const struct pmu *pmu, struct setting *setting, struct facts *facts)
{
	facts->free_counters = INT_MAX;
	for (enum place place = SECOND_CPU; place; place--) {
		struct probe control;
		int sound;

		if (setting->cpus[place] < 0)
			continue;
		control = working_event_on(pmu, setting->cpus[place], THAT_COUNTS);
		sound = has_core_counters(pmu) ? sound_counters(&control) : 1;
		facts->free_counters = sound < facts->free_counters ? sound : facts->free_counters;
		setting->counter.type =
			(int)control.attr.type == pmu->type ? -1 : (int64_t)control.attr.type;
		setting->counter.config[0] = control.attr.config;
		setting->counter.config[1] = control.attr.config1;
		setting->counter.config[2] = control.attr.config2;
	}
	snprintf(setting->counter.pmu, sizeof(setting->counter.pmu), "%s", pmu->name);
	facts->counter_samples = has_core_counters(pmu) && samples(pmu, setting->cpus[FIRST_CPU]);
	facts->updates_page = has_core_counters(pmu);
}

/* What a kernel is built without is learnt by asking it. */
static void probe_kernel(struct facts *facts)
{
	static const uint64_t optional[] = { PERF_SAMPLE_REGS_USER, PERF_SAMPLE_REGS_INTR,
					     PERF_SAMPLE_STACK_USER, PERF_SAMPLE_CGROUP };
	struct trial trial;

	for_each(field, optional, stage->setting.may_disrupt ? COUNT_OF(optional) : 0) {
		trial = try_scenario(
			scenario_of(str("open 1 dummy task=1 sample_type=%" PRIu64, *field)),
			facts);
		facts->doubtful_fields |= trial.took_effect[0] ? 0 : *field;
	}
}

/* Some machines' sched_clock() moves only with the tick. */
static uint64_t clock_grain(const struct pmu *pmu)
{
	struct probe probe = probe_for(pmu),
		     clock = software_beside(&probe, PERF_COUNT_SW_CPU_CLOCK);
	int fd, still = 0;
	uint64_t last = 0;

	clock.cpu = -1;
	fd = open_control(&clock);
	counter_enable(fd);
	for (int reads = 0; reads < ATTEMPTS_AT_SAME_COUNT; reads++) {
		uint64_t now = counter_read(fd).count;

		still += now == last;
		last = now;
	}
	probe_close(fd);
	return still > 1 ? LONGEST_TICK_NS : 0;
}

/* So that the suite puts them back, should we be killed. */
static void entrust_settings(const struct setting *setting)
{
	struct saved_file saved[NR_SAVED_FILES];

	note_machine(saved, setting);
	for_each(file, saved, NR_SAVED_FILES)
		if (*file->value)
			change_setting(file->path, file->value);
}

struct facts set_stage(const struct pmu *pmu, bool may_disrupt)
{
	struct setting setting = { .counter.type = -1,
				   .may_disrupt = may_disrupt,
				   .timeout_ms = timeout_ms() / 3 };
	struct facts facts = { .release = pmu->machine->identity.version,
			       .paranoid = paranoid_level(),
			       .rate = max_sample_rate(),
			       .watches_one_word = has_erratum(pmu, QEMU_WATCHES_ONE_WORD),
			       .misses_user_watchpoints =
				       has_erratum(pmu, QEMU_MISSES_USER_WATCHPOINTS) };
	const char *obstacle;

	facts.reports_one_watchpoint = has_erratum(pmu, QEMU_REPORTS_ONE_WATCHPOINT);
	if (may_disrupt && (geteuid() || !is_privileged(CAP_SYS_ADMIN)))
		rule_skip("scenarios change users, CPUs and sysctls; run as root");
	choose_cpus(pmu, &setting);
	if (is_core_pmu(pmu))
		choose_counter(pmu, &setting, &facts);
	facts.clock_grain_ns = clock_grain(pmu);
	if (may_disrupt)
		entrust_settings(&setting);
	obstacle = stage_open(&setting);
	if (obstacle)
		rule_skip("%s", obstacle);
	rule_defer(stage_close);
	probe_kernel(&facts);
	return facts;
}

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

/* "count of faults", "errno of open": it stays the same however the failure was come by. */
static const char *name_for(const struct scenario *scenario, const struct trial *trial)
{
	const char *what = names_of(QUANTITY)->items[trial->seen.quantity];

	for_each(step, scenario->steps, trial->seen.event ? scenario->nr_steps : 0)
		if (step->verb == DO_OPEN && (int)step->with[EVENT] == trial->seen.event)
			return str("%s of %s", what, names_of(KIND)->items[step->with[KIND]]);
	if (trial->seen.quantity != SEEN_ERRNO)
		return what;
	return str("%s of %s", what, verb_name(scenario->steps[scenario->nr_steps - 2].verb));
}

void report_failure(struct scenario *scenario, const struct trial *trial, const char *offender)
{
	const char *meaning = meanings[trial->seen.quantity];
	const char *subject = trial->seen.event ? str("event %d: ", trial->seen.event) : "";

	state_failure(scenario, trial);
	offender = offender ?: name_for(scenario, trial);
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

bool expect_scenario(const struct facts *facts, struct scenario *scenario, const char *offender)
{
	struct trial trial = try_scenario(scenario, facts);

	for (int try = 1; trial.has_failed; try++) {
		if (confirm_failure(scenario, facts, &trial)) {
			report_failure(scenario, &trial, offender);
			return false;
		}
		if (try == ATTEMPTS_WHEN_DISTURBED)
			rule_skip("the scenario fails only now and then; is the machine busy?");
		trial = try_scenario(scenario, facts);
	}
	for (size_t place = 0; place < scenario->nr_steps; place++)
		if (trial.was_skipped[place])
			rule_skip("this machine cannot do the step \"%s\"",
				  printed(put_step, &scenario->steps[place]));
	return evidence(true);
}
