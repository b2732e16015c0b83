/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a check reports besides its comparisons, which are in compare.h.
 *
 * A live rule has a process of its own, which ends with the check and takes its children along. Its
 * threads and children may all make these calls, and share one result.
 */
#ifndef PMUCHECK_REPORT_H
#define PMUCHECK_REPORT_H

#include "access.h"
#include "model/machine.h"
#include "results/result.h"

/* From here on, a breach only warns. */
void rule_only_warn(void);
/* Ends the check with what has been recorded. */
NORETURN void rule_end(void);
/* Ends the check. Breaches already recorded stand. Say what would make the check possible. */
NORETURN PRINTF_LIKE(1) void rule_skip(const char *format, ...);
/* The same for a cause that programs read too. */
NORETURN void rule_skip_for(struct tag cause);
/*
 * Skips because of @trouble, which the rule @prerequisite ("counting.runs") reports for @pmu. If
 * that rule passes, the PMU is flaky, which is an error.
 */
NORETURN void rule_blame(const char *prerequisite, const struct pmu *pmu, const char *trouble);
/*
 * Counts cannot be trusted, for that @trouble. From here on a breach is a rule_blame(), except in
 * @prerequisite itself and in a rule that asks only whether events run.
 */
void rule_doubt(const char *prerequisite, const struct pmu *pmu, const char *trouble);
/* Each skips the rule unless its need is met. */
void need_live_kernel(const struct pmu *pmu);
void need_access(enum access access);
/*
 * For a check that has found @feature missing. If the kernel may be too old for it, this says so in
 * a note, and returns true.
 */
bool release_excuses(const struct pmu *pmu, enum feature feature);
/* The same, but it skips the rule. */
void need_feature(const struct pmu *pmu, enum feature feature);
/*
 * For a check that misses a file of @pmu, or a PMU of the machine. If a paste may have left it out,
 * this returns true, and the rule skips unless it finds something else.
 */
bool may_be_left_out(const struct pmu *pmu);

PRINTF_LIKE(1) void rule_note(const char *format, ...);
void rule_note_once(const char *text);
/* A note that programs read too; it is not repeated. */
void rule_note_for(struct tag tag);
/*
 * Stores a number with the result. A later one of the same name replaces it. The name is put in
 * lower case, with a hyphen for anything but a letter or a digit.
 */
void rule_measure(const char *name, uint64_t value);
/* The same, but the lowest stays. */
void rule_measure_least(const char *name, uint64_t value);
/* The same with bounds, which it does not judge. The first that is outside them stays. */
void rule_measure_until_wrong(const char *name, uint64_t value, uint64_t least, uint64_t most);
/* A line of the steps that led to a finding, in place of the calls that the probes have traced. */
void rule_step(const char *line);
/* Has @undo called as the check ends, in its own process. */
void rule_defer(void (*undo)(void));
/* Starts the timeout anew, for work that grows with the machine: call it for each CPU or event. */
void rule_progress(void);

/* These live until the check ends. */
PRINTF_LIKE(1) const char *str(const char *format, ...);
void *rule_alloc(size_t size); /* zeroed */
const char *cpus_text(const struct cpuset *cpus); /* "0-3,8", or "none" */
const char *quoted(const char *value); /* in quotes, or "no such file" for NULL */
const char *outcome_text(int error); /* of an open: "it opened", or "refused with EINVAL" */

/* For compare.c alone. */
void check_has_evidence(void);
void check_record(const struct finding *finding, bool only_warns);
void check_measure(const char *name, uint64_t value, uint64_t least, uint64_t most);

#endif
