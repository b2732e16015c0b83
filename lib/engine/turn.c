// SPDX-License-Identifier: GPL-2.0
#include "turn.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "child.h"
#include "options.h"

/* Anyone can lock it, and that needs no writable disk. */
#define LOCKED_FOLDER "/sys/bus/event_source"
#define LIMIT_IN_TIMEOUTS 10
#define POLL_US 20000

/* Children inherit it, so that one which has changes to undo holds it even if we are killed. */
static int lock;
static pid_t holder;

/* A check that is stuck in the kernel would otherwise keep the lock until reboot. */
static void end_turn(void)
{
	if (getpid() == holder)
		flock(lock, LOCK_UN);
}

static bool must_wait(void)
{
	return flock(lock, (options.disruptive ? LOCK_EX : LOCK_SH) | LOCK_NB) &&
	       errno == EWOULDBLOCK;
}

void take_turn(void)
{
	int limit_ms = LIMIT_IN_TIMEOUTS * timeout_ms();
	uint64_t deadline = deadline_after(limit_ms);

	if (options.snapshot || options.sysroot || (lock = open(LOCKED_FOLDER, O_RDONLY)) < 0)
		return;
	holder = getpid();
	atexit(end_turn);
	if (!must_wait())
		return;
	fputs("pmucheck: waiting for another run to end\n", stderr);
	while (must_wait()) {
		if (monotonic_ns() > deadline)
			die("another run still has the machine after %g s (%d times --timeout), "
			    "and one with --disruptive must be alone; `lslocks` names it",
			    limit_ms / 1000.0, LIMIT_IN_TIMEOUTS);
		usleep(POLL_US);
	}
}
