/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every timeout, retry and tolerance of the rules and the probes. A noisy machine is tuned here.
 * What each event must count under a known workload is in suites/accuracy/bounds.c.
 */
#ifndef PMUCHECK_LIMITS_H
#define PMUCHECK_LIMITS_H

#include "base/util.h"

/* Timeouts are in steps, not in time, so that a host that stalls a guest uses up only one. */
struct timeout {
	int steps;
	unsigned int step_us; /* of spinning; 0 if the caller does the work */
	bool sleeps; /* in place of spinning */
	unsigned int least_us; /* of CPU time, which must have passed too */
};

#define TIMEOUT(...) ((struct timeout){ __VA_ARGS__ })

/* A unit of work on a core PMU: most of a period. */
#define WORK_US 100
/* Long enough for a clock that moves only with the tick. */
#define TIMEOUT_COUNT TIMEOUT(.steps = 500, .step_us = 200)
/* Enough to show that an event does not count. */
#define TIMEOUT_STILL TIMEOUT(.steps = 10, .step_us = WORK_US)
/* The same for samples, of which a step may give none. */
#define TIMEOUT_NO_SAMPLE TIMEOUT(.steps = 50, .step_us = WORK_US)
/* A system PMU may have no traffic at all, and a machine hundreds of such PMUs. */
#define TIMEOUT_TRAFFIC TIMEOUT(.steps = 11, .step_us = 200)
/* An event that needs longer would not move during every test. */
#define TIMEOUT_STEADY_TRAFFIC TIMEOUT(.steps = 1, .step_us = WORK_US)
/* For an event whose control samples. A busy host may hold an interrupt back. */
#define TIMEOUT_SAMPLE TIMEOUT(.steps = 10000, .step_us = WORK_US)
/* The kernel may have lowered the highest frequency to a few samples a second. */
#define TIMEOUT_SAMPLE_BY_FREQUENCY TIMEOUT(.steps = 10000, .step_us = 200)
/* Time alone would run out in a guest whose host is busy; work alone, on a coarse timer. */
#define TIMEOUT_REGISTER_SAMPLE TIMEOUT(.steps = 20000, .least_us = 1000000)
/* For all the samples of one event. The caller does the work. */
#define TIMEOUT_MANY_SAMPLES TIMEOUT(.steps = 200, .least_us = 1000000)
/* One run of a program takes milliseconds, for which a busy host may hold back a guest's timer. */
#define TIMEOUT_PROGRAM_SAMPLE TIMEOUT(.steps = 32)
/* Only the longest periods on a slow CPU come near this. */
#define TIMEOUT_PROFILE TIMEOUT(.steps = 1, .least_us = 3000000)
/* Short, since each dead counter of each CPU costs this much. */
#define TIMEOUT_OVERFLOW TIMEOUT(.steps = 1500, .step_us = 200)
/* For a counter that moves: a prototype's clock may be a thousand times slower than a product's. */
#define TIMEOUT_SLOW_OVERFLOW TIMEOUT(.steps = 30000, .step_us = 200)
/* A hundred rotations at the longest interval that is waited for. */
#define TIMEOUT_TURN TIMEOUT(.steps = 2000, .step_us = 1000)
#define LONGEST_MUX_INTERVAL_MS 20
/* The same for a CPU-wide event. Each step spans a tick. */
#define TIMEOUT_ROTATION TIMEOUT(.steps = 300, .step_us = 10000, .sleeps = true)
/* Until each of up to 128 events has run for long enough to be scaled. */
#define TIMEOUT_ESTIMATE TIMEOUT(.steps = 1, .least_us = 5000000)
#define LEAST_RUNNING_FOR_ESTIMATE_NS 20000000
/* For what the kernel does in the background: an interrupt, a migration, a driver's probe. */
#define TIMEOUT_KERNEL TIMEOUT(.steps = 3000, .step_us = 1000, .sleeps = true)
/* For a device that powers down some time after its last use. */
#define TIMEOUT_RELEASE TIMEOUT(.steps = 4, .step_us = 500000, .sleeps = true)
/* For a leader that may take one sample in each tick. */
#define TIMEOUT_THROTTLING TIMEOUT(.steps = 300, .step_us = WORK_US)
/* The same, where each step is only a call into the kernel. */
#define TIMEOUT_IDLE_THROTTLING TIMEOUT(.steps = 1, .least_us = 2000)
/* For a wake-up that is already due, in poll(). */
#define WAKEUP_TIMEOUT_MS 10000
/* A process that keeps reopening its events has none open at times. */
#define HOLDER_SEARCH_NS 200000000
#define HOLDER_SEARCH_PAUSE_US 2000
/* After a search that found no event at all, one look will do for this long. */
#define NO_HOLDER_NS 1000000000

/* A throttled event gives nothing until the next tick, so this many such steps are free. */
#define FREE_THROTTLED_STEPS 1500
/* Two of the longest ticks. */
#define STEPS_BETWEEN_RESTARTS 100
/* A signal that is dropped shows within this many steps, and the event is refreshed again. */
#define STEPS_BETWEEN_REFRESHES 500
/* A read for each step would draw the samples into the kernel. */
#define STEPS_BETWEEN_READS 100

/* Pauses */

/* A limit on overflows, and a signal, take effect only at a later interrupt, or in a sleep. */
#define LIMIT_NAP_US 1000
#define LIMIT_SPIN_US 200
#define SIGNAL_NAP_NS 500000
#define NAPS_FOR_SIGNAL 100
/* Any clock of a PMU ticks in this time, and any event that can be scheduled runs. */
#define SHORT_RUN_US 1000
/* Longer than the target residency of the deepest idle state on most machines. */
#define IDLE_US 15000
/* A 32-bit counter at 1 GHz wraps soon after this. The slack is for a timer that is late. */
#define LONGEST_POLL_MS 4000
#define POLL_SLACK_MS 100
#define TIMEOUT_POLL \
	TIMEOUT(.steps = (LONGEST_POLL_MS + POLL_SLACK_MS) / 10, .step_us = 10000, .sleeps = true)

/* Retries. Noise spoils some attempts, and a defect all of them. */

/* Another user, a hypervisor, or a change of the time of day may come in between. */
#define ATTEMPTS_WHEN_DISTURBED 3
/* Interrupts, faults and other tasks only ever add, so the least of these runs is the truest. */
#define RUNS_FOR_LEAST 3
/* An emulator starts a group's members one by one, and may be preempted in between. */
#define ATTEMPTS_AT_SAME_COUNT 4
/* An error in a count's top bit cancels out in as many as half of a busy machine's runs. */
#define RUNS_FOR_IMPOSSIBLE_COUNT 14
/* Members are read one by one too. Each attempt works twice as long. */
#define ATTEMPTS_AT_ALIKE_COUNTERS 9
#define FIRST_COMPARISON_US 250
/* An exact count takes a majority of runs with no interrupt. */
#define ATTEMPTS_AT_EXACT_COUNT 20
#define RUNS_FOR_MAJORITY 9
/* A CPU's speed may halve for a while, so only a clear gap between modes ends the search early. */
#define LEAST_ATTEMPTS_AT_MODES 8
#define MOST_ATTEMPTS_AT_MODES 32
/* The work grows until it outweighs the way into a guest and out. */
#define ATTEMPTS_AT_GUEST_WORK 10
/* A late interrupt matters less at each attempt, which doubles the period. */
#define ATTEMPTS_AT_PERIOD 10
#define ATTEMPTS_AT_ANY_SAMPLE 7
/* A busy emulator delivers most overflows inside the timer tick. */
#define ATTEMPTS_AT_ADDRESS 48
/* Those attempts go round this many periods, so that none stays in step with the tick. */
#define PERIODS_FOR_ADDRESS 6
/* The kernel may lower the highest frequency during an attempt. */
#define ATTEMPTS_AT_FREQUENCY 4
/* A busy host may hold back the overflows that are to be lost. Each attempt works twice as long. */
#define ATTEMPTS_AT_LOSS 6
/* A rotation may come while the bench moves the counters. */
#define ATTEMPTS_AT_ROTATION 12
/* A task that has just answered still has to fall asleep. */
#define ATTEMPTS_AT_STILL_TASK 5
/* With skid, the IP may be in a loop and the registers from just after it. */
#define ATTEMPTS_AT_NO_SKID 4
/* The first attempts touch new pages. */
#define ATTEMPTS_WITHOUT_STRAY_FAULT 8
/* See QEMU_LOSES_PENDING_INTERRUPT. */
#define RESTARTS_FOR_LOST_INTERRUPT 3
/* A context switch restarts every counter, and so hides the harm that a neighbour did. */
#define NEIGHBOURS_ON_CORE 24
#define NEIGHBOURS_ELSEWHERE 3
/* POWER samples an address now and then, so any one sample may hold an older one. */
#define SAMPLES_FOR_ADDRESS 32
/* Samples that are still queued, or are of our own first touches of a page. */
#define MAX_STRAY_SAMPLES 500

/* How much it takes to be sure */

/* The second shows that the handler has armed the counter again. */
#define SAMPLES_FOR_INTERRUPT 2
/* The kernel starts a frequency from a period of 1, and adjusts that at each sample. */
#define SAMPLES_TO_SETTLE 32
/* A context switch brings a stale count up to date, so one rise would prove nothing. */
#define SAMPLES_FOR_RISES 16
/* One stray count would make a control that may not move during a test. */
#define RISES_FOR_TRAFFIC 2
/* Of a known instruction, of a known stack, and of known branches. */
#define SAMPLES_FOR_PRECISION 12
#define SAMPLES_FOR_CHAIN 3
#define SAMPLES_FOR_BRANCHES 4
/* Only some samples follow a system call. */
#define SAMPLES_FOR_LEAK 8
/* In a row. A defect may spare the first. */
#define CLEAN_ROTATIONS 2

/* A scenario's failure must come again, in so many of so many more runs. */
#define REPEATS_OF_EXACT_FAILURE 2
#define ATTEMPTS_AT_EXACT_FAILURE 6
/* A reproducer ends at the first failing step, so it lacks the repeats that followed that. */
#define ATTEMPTS_IN_REPRODUCER 20
/* One that rests on time must do so each time, with every spin and sleep this much longer. */
#define REPEATS_OF_TIMED_FAILURE 3
#define SCENARIO_STRETCH 8

/* Searches */

/* For the shortest form of a scenario that fails, and for further failures. */
#define SHRINKING_NS 20000000000ULL
#define MAX_SCENARIO_FAILURES 3
/* Where the search for a PMU's last counter stops: some have none. */
#define MAX_EVENTS_AT_ONCE 64
/* The same where it is known to have none. The search takes quadratic time. */
#define MAX_UNLIMITED_EVENTS_AT_ONCE 20
/* The same where each new event restarts all the others through firmware. */
#define MAX_COSTLY_EVENTS_AT_ONCE 4
/* Of the listed events, of which there may be thousands: to open, and to run. */
#define MAX_CANDIDATES_TO_OPEN 64
#define MAX_CANDIDATES_TO_RUN 16
/* A profile ends once its count is this far past where its samples were due. */
#define MAX_PERIODS_PER_SAMPLE 8
/* For each that is wanted in a loop: most may land in the reading of the ring. */
#define MAX_SAMPLES_PER_HIT 50
/* In one go, before a tracer is taken to be silent. SPE gives a record for thousands of
 * instructions. */
#define MAX_STEPS_FOR_TRACE 8192
/* Other PMUs to mix a group with. A server has hundreds. */
#define MAX_PARTNERS 4

/* Tolerances. A name that ends in _PART allows one part in that many. */

/* Between the members of a group, which are read one by one. */
#define ALIKE_COUNTERS_PART 16
/* Between two events for the same thing, on different kinds of counter. */
#define SAME_COUNT_PART 4
#define SAME_COUNT_SLACK 10000
/* Of a known loop's instructions, if its runs differ. */
#define INEXACT_COUNT_PART 100
/* An architecture may allow some inaccuracy, but not a third less or half as much again. */
#define GROSS_SHORTFALL_PART 3
#define GROSS_EXCESS_PART 2
/* Two runs of a workload differ, and both counts may be small. Of its rounds. */
#define TWO_RUNS_PART 10
/* What may remain of excluded work: the way in and out. Less than the second is a clear gap. */
#define EXCLUDED_WORK_PART 2
#define CLEAR_GAP_PART 4
/* How early or late a sample may be, since counters skid and drivers round periods. */
#define PERIOD_PART 4
/* A frequency is reached by steps, so samples may come this many times too fast. */
#define FREQUENCY_FACTOR 4
/* By then, a counter that gives no sample is not merely late. */
#define OVERDUE_PERIODS 16
/* The time for which a pinned event may be off its counter, as others are added. */
#define NOT_RUNNING_PART 100
/* perf's clock and ours may differ in rate, and the former may move only with the tick. */
#define CLOCK_RATE_PART 4
#define LONGEST_TICK_NS 10000000
/* The kernel reads a copy of a clock that is safe in an NMI, and may be a little behind. */
#define SAMPLE_CLOCK_SLACK_NS 1000000
/* Rounding, and timers that are read out of order. */
#define PAGE_CLOCK_SLACK_NS 10000
/* How far below a check's own frame a sampled stack pointer may be. */
#define MAX_STACK_DEPTH (64 << 10)
/* Scaling takes time for work, and a hypervisor may need milliseconds to switch counters. */
#define LEAST_PERCENT_IN_LOOP 80
/* With more memory traffic than this from others, ours cannot be told. */
#define OTHER_TRAFFIC_PART 4
/* A filter for calls may let through branches from before it was set. */
#define FILTERED_BRANCHES_PART 4
/* Precise samples that errata may spoil, or that the hardware may drop. */
#define SPOILT_SAMPLES_PART 4
#define LOST_PRECISE_SAMPLES_PART 2
/* An interrupt at a call may hide it in a trace, or show it twice. */
#define TRACED_CALLS_PART 100
/* Each metric is a fraction of 255, which is rounded. */
#define ROUNDED_METRICS_PART 16

/* Far beyond any hardware */
#define MAX_CLOCK_RATIO 20
#define LONGEST_TRACE_PACKET 2048
#define MAX_CYCLES_PER_NS 10
#define MAX_ROUNDS_PER_CYCLE 8
#define MAX_CACHE_COUNT_PER_NS 16
#define MAX_CORE_COUNT_PER_NS 100
#define MAX_BYTES_PER_NS 1000000

#endif
