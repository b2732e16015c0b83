/* SPDX-License-Identifier: GPL-2.0 */
/* Asks the running kernel, through perf_event_open. For use inside a check. */
#ifndef PMUCHECK_PROBE_H
#define PMUCHECK_PROBE_H

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/types.h>

#include "engine/rule.h"
#include "limits.h"
#include "model/encode.h"

/* No driver can hold this type: the kernel hands them out upwards from 6. */
#define UNUSED_TYPE 0x7fffffff
#define USUAL_READ_FORMAT (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

struct probe {
	const struct pmu *pmu;
	union {
		/* Fields that our headers may lack. First, so that they start at 0. */
		struct {
			uint64_t before_config3[16], config3, config4;
		} newer;
		struct perf_event_attr attr;
	};
	pid_t pid;
	int cpu;
	int group; /* the leader's descriptor, or -1 */
	unsigned int flags; /* PERF_FLAG_ */
};

/*
 * A disabled event of @pmu with a config of 0, placed where it should open: on this task and one
 * of its CPUs for a core or software PMU, else CPU-wide. Skips the rule if there is no such place.
 */
struct probe probe_for(const struct pmu *pmu);
/* The same with @terms encoded. Skips the rule if they cannot be. */
struct probe terms_probe(const struct pmu *pmu, const char *terms);
/* An event of a generic @type, such as PERF_TYPE_HARDWARE, placed like one of @pmu's. */
struct probe generic_probe(const struct pmu *pmu, uint32_t type, uint64_t config);
/* A software event in the same place as @probe. */
struct probe software_beside(const struct probe *probe, uint64_t config);
/*
 * Turns a probe_for() into the PMU's control: a plain event that opens, cycles if it can. Returns
 * 0, or the refusal of the plainest event.
 */
int search_for_control(struct probe *probe);
/* A core PMU's event for cycles, if sysfs lists it by a usual name; else NULL. */
const struct event *listed_cycles(const struct pmu *pmu);
bool has_control(const struct pmu *pmu);
/* For another PMU than the rule's: false if there is none, or if using it would disturb others. */
bool find_working_probe(const struct pmu *pmu, struct probe *probe);
void probe_set_encoding(struct probe *probe, const struct encoding *encoding);
struct encoding probe_encoding(const struct probe *probe);
/* "{config=0xd, sample_period=1000} on CPU 0" */
const char *probe_text(const struct probe *probe);

/* The bare call, for a child process: a descriptor, or -1 and errno. */
int probe_syscall(const struct probe *probe);
/*
 * A descriptor, or -errno. Skips the rule if resources run out. Once a rule has more events on a
 * CPU than the survey found sound counters, it can no longer fail: see rule_doubt().
 */
int probe_open(const struct probe *probe);
void probe_close(int fd);
/* For an event that will never be enabled, and so needs no counter. */
void probe_spare(int fd);
/* Opens and closes. Returns 0 or the errno. */
int probe_errno(const struct probe *probe);

#endif
