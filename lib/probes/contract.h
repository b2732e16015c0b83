/* SPDX-License-Identifier: GPL-2.0 */
/* Holds a PMU to what is known of its own driver. For use inside a check. */
#ifndef PMUCHECK_CONTRACT_H
#define PMUCHECK_CONTRACT_H

#include "control.h"

/* The config that @event stands for. False if it is malformed, or sets anything else. */
bool event_config(const struct pmu *pmu, const struct event *event, uint64_t *config);
/* These compare bits and numbers, not their spelling. */
bool format_is(const struct pmu *pmu, const char *name, const char *bits);
void expect_format_is(const struct pmu *pmu, const char *name, const char *bits);
void expect_event_code(const struct pmu *pmu, const char *name, uint64_t code);
/* cpumask names one CPU in each @domain, whose topology must be known. */
void expect_one_owner_each(const struct pmu *pmu, enum domain domain);

/* The errnos with which a system PMU refuses sampling, a task and an exclude bit. */
void expect_system_errnos(const struct pmu *pmu, int sampling, int task, int task_on_cpu);
/* The CPUs of cpumask on which the driver places an event that is opened for @cpu. */
struct cpuset placed_on(const struct probe *control, int cpu);

/* may_be_left_out(), if @event is NULL or lacks a format. */
bool may_lack_part_of(const struct pmu *pmu, const struct event *event);

/* Their findings also name the line that called them. */
#define expect_format_is(...) FROM_HERE(expect_format_is(__VA_ARGS__))
#define expect_event_code(...) FROM_HERE(expect_event_code(__VA_ARGS__))

#endif
