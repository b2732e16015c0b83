// SPDX-License-Identifier: GPL-2.0
#include "known.h"

#include <string.h>

#include "engine/defects.h"
#include "engine/fixes.h"
#include "probes/limits.h"

#define TIMES "read_format=total_time_enabled,total_time_running"
#define CGROUP_EVENT "open 1 cpu-clock cgroup=1 cpu=second " TIMES
#define TEN_TIMES(steps) steps steps steps steps steps steps steps steps steps steps
#define BUSY_IN_CGROUP "enter 1 1; move 1 second; busy 1; "
/* Any other task on that CPU hides these three, so they get several chances. */
#define PIN_BESIDE(event) "read 1; open " #event " dummy task=1 pinned; read 1; sleep 3; read 1; "
#define BESIDE_CGROUP(idle, own)                                                            \
	"sleep 5; open " #idle " dummy cgroup=1 cpu=first; open " #own                      \
	" faults cpu=first disabled; enable " #own "; work 1 9; read " #own "; close " #own \
	"; close " #idle "; "
#define STOP_AFTER(ns) "period 1 " #ns "; refresh 1 1; work 1 1; "
#define DRAINS TEN_TIMES("drain 1; drain 1; drain 1; drain 1; ")
#define TAKE_TURNS "read 1; sleep 1; " TEN_TIMES("work 2 1; work 2 1; ") "read 1; "

/* The result that each fails. */
static const char *results[NR_PATTERNS] = {
	[NO_EXIT_READ] = "tasks.software.inherit-stat",
};

static const char *const fixed_bugs[NR_PATTERNS] = {
	[FILTERS_FOR_ALL] = "filters-for-all",
	[KERNEL_STRINGS] = "filters-read-kernel-strings",
	[NO_CPU_NAMESPACES] = "cpu-gets-no-namespace-records",
	[NO_CPU_CHAINS] = "cpu-gets-no-deferred-chains",
	[STALE_ADDRESS] = "bpf-reads-stale-address",
	[STUCK_ROTATION] = "failed-fork-stops-rotation",
	[STAYS_STOPPED] = "tracepoint-stays-stopped",
};

bool is_tracer_pmu(const struct pmu *pmu)
{
	return strcmp(pmu->name, "intel_pt") == 0 || strcmp(pmu->name, "intel_bts") == 0 ||
	       glob_matches("arm_spe_*", pmu->name);
}

bool has_stage(const struct pmu *pmu)
{
	return samples_our_work(pmu) || is_tracer_pmu(pmu);
}

uint64_t find_patterns(const struct facts *facts)
{
	uint64_t found = 0;

	results[THROTTLED_TRACER] = str("aux.%s.throttling", stage->setting.counter.pmu);
	for (enum pattern pattern = 0; pattern < NR_PATTERNS; pattern++)
		if (fixed_bugs[pattern] ? series_lacks_fix(facts->release, fixed_bugs[pattern]) :
					  has_registered_defect(results[pattern]))
			found |= BIT(pattern);
	return found;
}

static void check_pattern(const struct pmu *pmu, enum pattern pattern, const char *steps)
{
	struct facts facts = set_stage(pmu);

	/* Any read of a precise event brings that other defect out too. */
	if (pattern == STALE_PRECISE_READ)
		facts.patterns = find_patterns(&facts) & BIT(UNSIGNED_OFFSET);
	/* Some show only if the scheduler plays along, so one clean run is not enough. */
	for (int run = 0; run < ATTEMPTS_WHEN_DISTURBED; run++)
		if (!expect_scenario(&facts, scenario_of(steps), NULL, NULL))
			break;
}

static bool is_software_on_power(const struct pmu *pmu)
{
	return is_software_pmu(pmu) && pmu->machine->identity.arch == ARCH_POWERPC;
}

static bool has_user_access(const struct pmu *pmu)
{
	if (pmu->machine->identity.arch == ARCH_X86)
		return has_core_counters(pmu) && parse_decimal(pmu_file(pmu, "rdpmc")) > 0;
	return has_core_counters(pmu) && pmu_format(pmu, "rdpmc") &&
	       pmu->machine->identity.arch == ARCH_ARM64;
}

static bool reads_precise_counter(const struct pmu *pmu)
{
	return has_user_access(pmu) && parse_decimal(pmu_file(pmu, "caps/max_precise")) > 0;
}

static bool interrupts_by_nmi(const struct pmu *pmu)
{
	return has_core_counters(pmu) && pmu->machine->identity.arch == ARCH_X86;
}

static bool is_intel_pt(const struct pmu *pmu)
{
	return strcmp(pmu->name, "intel_pt") == 0;
}

#define PATTERN_RULE(...) PATTERN_RULE_FOR(is_software_pmu, __VA_ARGS__)
/* The register has a defect of the perf core under the software PMU, whichever shows it. */
#define PATTERN_RULE_FOR(pmus, ...) REGISTERED_RULE("software", pmus, __VA_ARGS__)
#define REGISTERED_RULE(owner, pmus, pattern, name, steps, ...)       \
	static __attribute__((constructor)) void name_##pattern(void) \
	{                                                             \
		results[pattern] = "scenarios." owner "." name;       \
	}                                                             \
	static void check_##pattern(const struct pmu *pmu)            \
	{                                                             \
		check_pattern(pmu, pattern, steps);                   \
	}                                                             \
	RULE({ .id = name,                                            \
	       .applies = pmus,                                       \
	       .oracle = BY_ABI,                                      \
	       .needs = DISRUPTIVE | CPU_WIDE_ACCESS,                 \
	       .check = check_##pattern,                              \
	       __VA_ARGS__ })

PATTERN_RULE(SHARED_SAMPLE_DATA, "own-samples",
	     "open 1 faults task=1 sample_period=1 sample_type=id; mmap 1 1; "
	     "open 2 faults task=1 sample_period=1 sample_type=id; mmap 2 1; "
	     "work 1 2; drain 1; drain 2",
	     .breach = WRONG_RECORD,
	     .says = "When two events sample the same software event, each sample is of its own "
		     "event.",
	     .source = "perf_event_open(2): PERF_SAMPLE_ID",
	     .fix = "Give each event fresh sample data in do_perf_sw_event().");

PATTERN_RULE(SWAPPED_STATS, "own-counts",
	     "open 1 faults task=1 inherit inherit_stat; "
	     "open 2 dummy task=1 inherit inherit_stat pinned; "
	     "work 1 3; fork 1 2; read 2; work 2 3; fork 2 3; read 1; read 2",
	     .breach = WRONG_COUNT,
	     .says = "With inherit_stat, a switch between parent and child leaves each count with "
		     "its own event.",
	     .source = "perf_event_open(2): inherit_stat",
	     .fix = "Look at how perf_event_sync_stat() pairs events.");

PATTERN_RULE(LATE_SIBLING, "late-sibling",
	     "open 1 cpu-clock cpu=first; open 2 faults cpu=first group=1; "
	     "work 1 9; read 2",
	     .breach = WRONG_COUNT,
	     .says = "A sibling that joins a running group counts at once, whatever its PMU.",
	     .source = "perf_event_open(2): group_fd",
	     .fix = "Reschedule the PMU context of the leader, not that of the sibling.");

PATTERN_RULE_FOR(
	has_core_counters, REGROUPED_STATE, "moved-group",
	"open 1 faults task=1 disabled; enable 1; "
	"open 2 counter task=1 group=1; work 1 3; read 1",
	.breach = WRONG_COUNT,
	.says = "A software group stays enabled or disabled when a hardware event joins it.",
	.source = "perf_event_open(2): PERF_EVENT_IOC_ENABLE",
	.fix = "Keep each member's state where perf_event_open() moves a group.");

PATTERN_RULE(GROUP_LOST, "group-lost",
	     "open 1 faults task=1 cpu=first inherit sample_period=1 "
	     "read_format=group,lost; mmap 1 1; pause 1 1; work 1 3; fork 1 2; read 1",
	     .breach = WRONG_COUNT,
	     .says = "A group read gives each member's lost samples, while children live too.",
	     .source = "perf_event_open(2): PERF_FORMAT_LOST",
	     .fix = "Add to the value in __perf_read_group_add(), and do not replace it.");

PATTERN_RULE(
	ORPHAN_TIME, "orphan-time",
	"open 1 dummy task=1 disabled; open 2 dummy task=1 group=1 " TIMES "; "
	"spin 1 1; sleep 1; close 1; read 2",
	.breach = WRONG_COUNT,
	.says = "A sibling gains no time for when its leader was disabled, once that is closed.",
	.source = "kernel/events/core.c: __perf_effective_state",
	.fix = "Bring a sibling's times up to date before it loses its leader.");

PATTERN_RULE(EMPTY_STACK, "empty-stack",
	     "open 1 faults task=1 sample_period=1 sample_type=stack_user,data_src; "
	     "mmap 1 1; work 1 1; drain 1",
	     .breach = WRONG_RECORD,
	     .says = "A user stack of no bytes has no dyn_size, so the later fields are in place.",
	     .source = "perf_event_open(2): PERF_SAMPLE_STACK_USER",
	     .fix = "Look at perf_output_sample_ustack().");

PATTERN_RULE(OVERSIZED_SAMPLE, "largest-sample",
	     "work 1 1; open 1 faults task=1 sample_period=1 "
	     "sample_type=stack_user,regs_intr sample_stack_user=65528; mmap 1 64; "
	     "work 1 1; drain 1",
	     .breach = WRONG_RECORD,
	     .says = "A user stack is cut so that its sample's size fits in the header.",
	     .source = "perf_event_open(2): sample_stack_user",
	     .fix = "Leave room for the later fields in perf_sample_ustack_size().");

PATTERN_RULE(THROTTLED_CLOCK, "throttled-clock",
	     "rate 100; open 1 task-clock task=1 sample_period=500000 " TIMES "; "
	     "move 1 second; sleep 1; spin 1 100; read 1",
	     .breach = WRONG_COUNT,
	     .says = "A task-clock that is throttled counts no more than the time that it ran.",
	     .source = "perf_event_open(2): PERF_COUNT_SW_TASK_CLOCK",
	     .fix = "Start it again from the context's present time.");

PATTERN_RULE(FROZEN_CGROUP_TIMES, "cgroup-times-move",
	     CGROUP_EVENT "; open 2 dummy task=1; " BUSY_IN_CGROUP PIN_BESIDE(3) PIN_BESIDE(4)
		     PIN_BESIDE(5) PIN_BESIDE(6) PIN_BESIDE(7) PIN_BESIDE(8),
	     .breach = WRONG_COUNT,
	     .says = "A cgroup's event gains time while its task runs, whatever that task's own "
		     "events do.",
	     .source = "perf_event_open(2): PERF_FORMAT_TOTAL_TIME_ENABLED",
	     .fix = "Keep the cgroup's clock going when ctx_resched() takes the CPU's events off.");

PATTERN_RULE(
	STOPPED_CGROUP_CLOCK, "cgroup-times-start",
	BUSY_IN_CGROUP CGROUP_EVENT
	" disabled; " TEN_TIMES("busy 1; enable 1; spin 1 1; sleep 1; read 1; disable 1; "),
	.breach = WRONG_COUNT,
	.says = "A cgroup's event that is enabled while the cgroup runs has its times from then.",
	.source = "perf_event_open(2): PERF_FORMAT_TOTAL_TIME_ENABLED",
	.fix = "Start the cgroup's clock in perf_cgroup_event_enable().");

PATTERN_RULE(FAST_CGROUP_TIMES, "cgroup-times-keep-pace",
	     CGROUP_EVENT
	     "; fork 1 2; open 2 dummy task=2; move 2 second; enter 2 1; " BUSY_IN_CGROUP TAKE_TURNS
		     TAKE_TURNS TAKE_TURNS,
	     .breach = WRONG_COUNT, .says = "A cgroup's event gains no more time than has passed.",
	     .source = "perf_event_open(2): PERF_FORMAT_TOTAL_TIME_ENABLED",
	     .fix = "Do not set the cgroup's clock back when a task's context is scheduled in.");

PATTERN_RULE(IDLE_CPU_CONTEXT, "beside-cgroup",
	     BESIDE_CGROUP(1, 2) BESIDE_CGROUP(3, 4) BESIDE_CGROUP(5, 6) BESIDE_CGROUP(7, 8),
	     .breach = WRONG_COUNT,
	     .says = "A CPU's event starts when it is enabled, beside one of a cgroup that is not "
		     "running.",
	     .source = "perf_event_open(2): PERF_EVENT_IOC_ENABLE",
	     .fix = "Look at the test of ctx->is_active in __perf_event_enable().");

PATTERN_RULE(DISABLED_WAKINGS, "disabled-wakings",
	     "open 1 wakings task=1 cpu=first disabled; open 2 wakings task=1; "
	     "sleep 1; work 1 1; read 1",
	     .breach = WRONG_COUNT,
	     .says = "A disabled event does not count a tracepoint that another task hits for its "
		     "own.",
	     .source = "perf_event_open(2): disabled",
	     .fix = "Test the event's state in __perf_tp_event_target_task().");

PATTERN_RULE(
	DEFERRED_UPROBE, "early-uprobe",
	"open 1 uprobe task=1 disabled enable_on_exec; enable 1; work 1 3; read 1",
	.breach = WRONG_COUNT,
	.says = "A uprobe's event with enable_on_exec counts once it is enabled, even before an "
		"exec.",
	.source = "perf_event_open(2): PERF_EVENT_IOC_ENABLE",
	.fix = "Do not leave the breakpoint to the exec in trace_uprobe_filter_add().");

PATTERN_RULE(PERIOD_WARNS, "dead-period",
	     "open 1 faults task=1 by=1 remove_on_exec sample_period=5; exec 1; "
	     "period 1 3",
	     .breach = SPLAT, .may_damage = true,
	     .says = "A new period for an event that an exec has removed does no harm.",
	     .source = "perf_event_open(2): remove_on_exec",
	     .fix = "Do not call into a task for an event that has left it.");

PATTERN_RULE(LAST_CGROUP_EVENT, "last-cgroup-event",
	     "enter 1 1; open 1 switches cpu=first cgroup=1 disabled sample_period=1; refresh 1 1; "
	     "work 1 1; work 1 1",
	     .breach = WRONG_COUNT, .may_damage = true,
	     .says = "A PMU still counts after its last cgroup event has run out in a switch of "
		     "cgroups.",
	     .source = "perf_event_open(2): PERF_EVENT_IOC_REFRESH",
	     .fix = "Have perf_cgroup_switch() enable each PMU that it has disabled.");

PATTERN_RULE_FOR(is_software_on_power, SIGNAL_IN_STEP, "watched-signal",
		 "open 1 watchpoint task=1 bp_type=w bp_len=8; "
		 "open 2 task-clock task=1 remove_on_exec sigtrap sample_period=400000; " TEN_TIMES(
			 TEN_TIMES("work 1 1; ")),
		 .breach = SPLAT, .may_damage = true,
		 .says = "A signal that comes while a watched access is stepped over does no harm.",
		 .source = "Documentation/process/coding-style.rst: Do not crash the kernel",
		 .fix = "Pass over the empty slots in thread_change_pc().");

PATTERN_RULE(STOP_IN_STEP, "stopped-watchpoint",
	     "work 1 1; open 1 task-clock task=1 disabled sample_period=150000; "
	     "open 2 watchpoint task=1 group=1 bp_type=r,w bp_len=8; " TEN_TIMES(
		     STOP_AFTER(120000) STOP_AFTER(170000) STOP_AFTER(240000) STOP_AFTER(340000)),
	     .breach = BROKEN_PROMISE,
	     .says = "A watchpoint that stops between an access and the step over it sends no "
		     "SIGTRAP.",
	     .source = "perf_event_open(2): PERF_EVENT_IOC_REFRESH",
	     .fix = "Note in the thread, and not in the event, that the step is a watchpoint's.");

PATTERN_RULE(SWAPPED_UPROBE, "inherited-uprobe",
	     "open 1 uprobe task=1 inherit; move 1 second; fork 1 2; " TEN_TIMES(
		     "busy 1; work 2 1; work 1 1; read 1; "),
	     .breach = WRONG_COUNT,
	     .says = "An inherited uprobe counts in parent and child, as they take turns on a CPU.",
	     .source = "perf_event_open(2): inherit",
	     .fix = "Do not swap the contexts of tasks whose events are tied to their memory.");

PATTERN_RULE(
	LOST_CHILD_TIME, "child-time",
	"open 1 dummy task=1 cpu=first inherit " TIMES "; open 2 dummy task=1; fork 1 2; "
	"move 2 second; sleep 2; read 1; spin 2 30; exit 2; read 1",
	.breach = WRONG_COUNT,
	.says = "A child that exits leaves all its time to its parent's event, that in which it "
		"did not run too.",
	.source = "perf_event_open(2): PERF_FORMAT_TOTAL_TIME_ENABLED",
	.fix = "Call sync_child_event() only once the event's times are up to date.");

PATTERN_RULE(DEAD_FRAME, "switch-chain",
	     "open 1 switches cpu=first sample_period=1 sample_type=callchain; work 1 1",
	     .breach = SPLAT, .may_damage = true,
	     .says = "The kernel's call chain can be taken at a context switch.",
	     .source = "Documentation/process/coding-style.rst: Do not crash the kernel",
	     .fix = "Always inline perf_fetch_caller_regs(), whose frame must outlive it.");

PATTERN_RULE(
	RACING_STATS, "read-during-swap",
	"move 1 second; open 1 faults task=1 inherit inherit_stat; work 1 200; fork 1 2; "
	"busy 1 yielding; busy 2 yielding; " TEN_TIMES("sleep 1; " TEN_TIMES("read 1; ")),
	.breach = WRONG_COUNT,
	.says = "With inherit_stat, read() gives the whole count while parent and child take turns "
		"on another CPU.",
	.source = "perf_event_open(2): inherit_stat",
	.fix = "Keep __perf_event_sync_stat() from moving a count past a reader.");

PATTERN_RULE(
	TRACED_SIGRETURN, "traced-sigreturn",
	"open 1 call-exits task=1 remove_on_exec sigtrap sample_period=3; work 1 1; read 1",
	.breach = WRONG_COUNT,
	.says = "The return from a signal does not count as the end of the system call that the "
		"signal followed.",
	.source = "include/asm-generic/syscall.h: syscall_get_nr",
	.fix = "Have syscall_get_nr() give -1 once a signal's frame has been restored.");

PATTERN_RULE_FOR(has_user_access, UNSIGNED_OFFSET, "user-read-after-reset",
		 "open 1 counter task=1 by=1; mmap 1 1; reset 1", .breach = WRONG_COUNT,
		 .says = "A task that reads its own counter gets the right count after a reset.",
		 .source = "include/uapi/linux/perf_event.h: pmc_width",
		 .fix = "Sign-extend prev_count in perf_event_update_userpage().");

REGISTERED_RULE(
	"intel_pt", is_intel_pt, SAMPLED_FULL_AREA, "sampled-full-area",
	"open 1 tracer task=1 exclude_kernel; mmap 1 1; map-aux 1 4; "
	"open 2 faults task=1 group=1 exclude_kernel sample_period=1 sample_type=aux "
	"aux_sample_size=64; "
	"mmap 2 1; work 1 1; drain 2",
	.breach = SPLAT, .may_damage = true,
	.says = "A sample that asks for the trace does no harm if the AUX area does not overwrite.",
	.source = "Documentation/process/coding-style.rst: Do not crash the kernel",
	.fix = "In perf_prepare_sample_aux(), take nothing from an area that does not overwrite.");

REGISTERED_RULE(
	"intel_pt", is_intel_pt, LEAKED_TRACER, "refused-member",
	"open 1 tracer task=1 exclude_kernel; "
	"open 2 tracer task=1 group=1 exclude_kernel aux_sample_size=64",
	.breach = BROKEN_PROMISE, .may_damage = true,
	.says = "A tracer is free again after its close, though a member that would have sampled "
		"it was refused.",
	.source = "perf_event_open(2): EBUSY",
	.fix = "Drop the reference of perf_get_aux_event() when perf_event_open() fails after it.");

REGISTERED_RULE(
	"intel_pt", is_intel_pt, LOST_TRACER, "pause-without-tracer",
	"open 1 tracer task=1 exclude_kernel; "
	"open 2 faults task=1 group=1 exclude_kernel sample_period=1 aux_action=aux_pause; "
	"close 1; enable 2; work 1 1",
	.breach = SPLAT, .may_damage = true,
	.says = "An event that pauses a trace does no harm if it is enabled again after the "
		"tracer's close.",
	.source = "Documentation/process/coding-style.rst: Do not crash the kernel",
	.fix = "Let perf_event_aux_pause() return quietly if there is no tracer.");

REGISTERED_RULE(
	"cpu", interrupts_by_nmi, SIGNAL_IN_SWAP, "signal-in-switch",
	"open 1 counter task=1 inherit inherit_stat remove_on_exec sigtrap sample_period=262144; "
	"move 1 second; thread 1 2; busy 1 yielding; busy 2 yielding; sleep 100",
	.breach = SPLAT, .may_damage = true,
	.says = "An overflow that sends SIGTRAP does no harm while parent and child swap their "
		"events.",
	.source = "Documentation/process/coding-style.rst: Do not crash the kernel",
	.fix = "In __perf_event_overflow(), allow for a context that is already the next task's.");

/* The page size keeps the samples out of batches, with which there is no RDPMC. */
REGISTERED_RULE("cpu", reads_precise_counter, STALE_PRECISE_READ, "throttled-read",
		"open 1 counter task=1 by=1 sample_period=0x4000000000 precise_ip=2 "
		"sample_type=data_page_size; mmap 1 1; open 2 counter task=1 group=1 by=1 "
		"sample_period=262144; "
		"rate 100; " DRAINS "period 2 100000; " DRAINS "period 2 160000; " DRAINS,
		.breach = WRONG_COUNT,
		.says = "read() gives all that a precise event has counted, while its group is "
			"throttled too.",
		.source = "include/uapi/linux/perf_event.h: pmc_width",
		.fix = "In intel_pmu_read_event(), update an event that reloads itself though it "
		       "is stopped.");
