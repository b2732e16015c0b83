// SPDX-License-Identifier: GPL-2.0
#include "lanes.h"

#include <errno.h>
#include <signal.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/shared_memory.h"

#define MEETING_POLL_US 200

struct lane {
	pid_t pid; /* 0 if it has no process of its own */
	volatile unsigned int meetings;
	volatile bool is_waiting, is_done;
	unsigned int traced_turn;
};

static struct ledger *ledger;
static unsigned int turn;
static pid_t turn_taker; /* 0 between turns */
/* In shared memory, while lanes run. The traces are large, and so lie apart. */
static struct lane *lanes, *own;
static struct trace *traces;
static int nr_lanes;

void lanes_report_to(struct ledger *new_ledger)
{
	ledger = new_ledger;
}

unsigned int lanes_turn(void)
{
	return turn;
}

static void copy_trace(struct trace *to, const struct trace *from)
{
	memcpy(to, from, offsetof(struct trace, steps) + from->count * sizeof(*from->steps));
}

void lanes_keep_steps(void)
{
	const struct lane *first = NULL;

	if (ledger->trace.is_frozen)
		return;
	for_each(lane, lanes, nr_lanes) {
		bool is_stuck = !lane->is_done && !lane->is_waiting;

		if (lane->traced_turn && (is_stuck || traces[lane - lanes].is_frozen) &&
		    (is_stuck || ledger_keeps(ledger, lane->traced_turn)) &&
		    (!first || lane->traced_turn < first->traced_turn))
			first = lane;
	}
	if (first)
		copy_trace(&ledger->trace, &traces[first - lanes]);
}

void lanes_end_check(void)
{
	if (getpid() != turn_taker)
		return;
	ledger_end_at(ledger, turn);
	if (own)
		own->is_done = true;
}

void lanes_meet(void)
{
	if (!own)
		return;
	own->is_waiting = true;
	own->meetings++;
	for_each(lane, lanes, nr_lanes)
		while (!lane->is_done && lane->meetings < own->meetings)
			usleep(MEETING_POLL_US);
	own->is_waiting = false;
}

static void take_turns(const struct turns *turns, int lane, unsigned int first)
{
	turn_taker = getpid();
	for (size_t i = 0; i < turns->count && ledger_keeps(ledger, first + i); i++) {
		if (turns->lanes[i] != lane)
			continue;
		turn = first + i;
		if (own && !traces[lane].is_frozen)
			own->traced_turn = turn;
		turns->take(i, turns->context);
	}
	turn_taker = 0;
}

static void start_lane(const struct turns *turns, int lane, unsigned int first)
{
	pid_t pid = fork();

	if (pid > 0)
		lanes[lane].pid = pid;
	if (pid < 0)
		lanes[lane].is_done = true;
	if (pid)
		return;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	own = &lanes[lane];
	copy_trace(&traces[lane], &ledger->trace);
	trace_into(&traces[lane]);
	take_turns(turns, lane, first);
	own->is_done = true;
	_exit(EXIT_PASSED);
}

/* A lane's crash is the check's. */
static NORETURN void die_like(const struct lane *lane, int status)
{
	if (!ledger->trace.is_frozen)
		copy_trace(&ledger->trace, &traces[lane - lanes]);
	if (WIFSIGNALED(status)) {
		signal(WTERMSIG(status), SIG_DFL);
		raise(WTERMSIG(status));
	}
	_exit(WEXITSTATUS(status));
}

/* In the order of their ends, since the others may be waiting to meet one that has crashed. */
static void await_lanes(void)
{
	int running = 0, status;

	for_each(lane, lanes, nr_lanes)
		running += lane->pid > 0;
	while (running) {
		pid_t pid = wait(&status);

		if (pid < 0 && errno != EINTR)
			die("wait: %s", strerror(errno));
		for_each(lane, lanes, nr_lanes) {
			if (lane->pid != pid)
				continue;
			if (status || !lane->is_done)
				die_like(lane, status);
			running--;
		}
	}
}

static void run_apart(const struct turns *turns, int count, unsigned int first)
{
	lanes = shared_memory(count * sizeof(*lanes));
	traces = shared_memory(count * sizeof(*traces));
	nr_lanes = count;
	for (int lane = 0; lane < count; lane++)
		start_lane(turns, lane, first);
	await_lanes();
	lanes_keep_steps();
	nr_lanes = 0;
	/* Short of processes, the rest take their turns here. */
	for (int lane = 0; lane < count; lane++)
		if (!lanes[lane].pid)
			take_turns(turns, lane, first);
	munmap(traces, count * sizeof(*traces));
	munmap(lanes, count * sizeof(*lanes));
}

bool lanes_run(const struct turns *turns)
{
	unsigned int first = turn + 1;
	int count = 0;

	for_each(lane, turns->lanes, turns->count)
		count = *lane < count ? count : *lane + 1;
	if (count > 1)
		run_apart(turns, count, first);
	else
		take_turns(turns, 0, first);
	turn = first + turns->count;
	return ledger_keeps(ledger, turn);
}
