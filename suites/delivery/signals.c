// SPDX-License-Identifier: GPL-2.0
/* Signals at an overflow. */
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "probes/await.h"
#include "workloads/workload.h"

FILE_ORDER(1);

#define TRAP_OF_PERF 6
#define COOKIE 0x5eed

/* It must be blocked. Another overflow before its interrupt would change it, hence the nap. */
static bool take_signal(siginfo_t *info)
{
	const struct timespec nap = { .tv_nsec = SIGNAL_NAP_NS };
	sigset_t wanted;

	sigemptyset(&wanted);
	sigaddset(&wanted, SIGRTMIN);
	return sigtimedwait(&wanted, info, &nap) == SIGRTMIN;
}

static void block(int number)
{
	sigset_t blocked;

	sigemptyset(&blocked);
	sigaddset(&blocked, number);
	sigprocmask(SIG_BLOCK, &blocked, NULL);
}

/* With no room in the queue, a signal loses its details, or SIGIO comes in its place. */
static void need_signal_queue(void)
{
	siginfo_t info;

	block(SIGRTMIN);
	if (sigqueue(getpid(), SIGRTMIN, (union sigval){ 0 }))
		rule_skip("no signal can be queued; raise the limit with ulimit -i");
	take_signal(&info);
}

static void expect_signal(const struct probe *probe, int fd, int code, const char *offender)
{
	siginfo_t info = { 0 };
	bool came = wait_until(take_signal(&info), TIMEOUT_SAMPLE, .probe = probe);

	pinned_read(probe, fd);
	require_that(came, offender, "a signal", "none comes");
	require_equal(str("si_fd of %s", offender), fd, info.si_fd);
	require_equal(str("si_code of %s", offender), code, info.si_code);
}

static bool work_brings_signal(const struct probe *probe)
{
	siginfo_t info;

	wait_until(false, TIMEOUT_STILL, .probe = probe);
	return take_signal(&info);
}

static void check_signals(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_SAMPLES | AT_WILL);
	int fd = open_control(&probe);
	siginfo_t info;

	need_signal_queue();
	/* It comes instead, if no more signals can be queued. */
	block(SIGIO);
	ring_map(fd);
	fcntl(fd, F_SETOWN, getpid());
	fcntl(fd, F_SETSIG, SIGRTMIN);
	fcntl(fd, F_SETFL, O_ASYNC);
	counter_enable(fd);
	expect_signal(&probe, fd, POLL_IN, "an overflow");
	expect_signal(&probe, fd, POLL_IN, "the next overflow");
	counter_disable(fd);
	/* A slow kernel has queued many by now. */
	while (take_signal(&info))
		;
	for (int late = 0; work_brings_signal(&probe); late++)
		require_that(late < MAX_STRAY_SAMPLES, "a disabled event", "its signals end",
			     "they go on");
	counter_steer(fd, PERF_EVENT_IOC_REFRESH, 1);
	expect_signal(&probe, fd, POLL_HUP, "the last overflow of a refresh");
}

RULE({
	.id = "signals",
	.says = "With O_ASYNC, an overflow sends a signal that names its event, and the "
		"last of a refresh says so.",
	.source = "perf_event_open(2): overflow handling",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Run irq_work after the overflow handler, so that wake-ups are delivered.",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_signals,
});

static siginfo_t trap;
static volatile sig_atomic_t has_trapped;

/* Older kernels kill a task that blocks this signal. */
static void keep_trap(int number, siginfo_t *info, void *context)
{
	(void)number, (void)context;
	trap = *info;
	has_trapped = true;
}

/* A limit on overflows takes effect only at a later interrupt. */
static void work_and_wait(const struct pmu *pmu)
{
	do_work(pmu);
	spin_for_us(LIMIT_SPIN_US);
}

static void check_sigtrap(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_SAMPLES | AT_WILL);
	struct wait wait = { .timeout.steps = TIMEOUT_SAMPLE.steps };
	unsigned long data;
	int fd;

	need_signal_queue();
	probe.attr.remove_on_exec = 1;
	probe.attr.sigtrap = 1;
	probe.attr.sig_data = COOKIE;
	fd = open_with_feature(&probe, SYNCHRONOUS_SIGNALS);
	sigaction(SIGTRAP,
		  &(struct sigaction){ .sa_sigaction = keep_trap,
				       .sa_flags = SA_SIGINFO | SA_RESTART },
		  NULL);
	/* The first time, its code and data fault too. */
	work_and_wait(pmu);
	counter_disable(fd);
	while (!has_trapped && wait_step(&wait)) {
		/*
		 * One at a time: Linux may warn of an overflow that comes before the last one's
		 * signal. And again: 6.1 drops the signal if the task is switched out just then.
		 */
		if (wait.steps % STEPS_BETWEEN_REFRESHES == 1)
			counter_steer(fd, PERF_EVENT_IOC_REFRESH, 1);
		work_and_wait(pmu);
	}
	pinned_read(&probe, fd);
	require_that(has_trapped, "an overflow", "SIGTRAP", "none comes");
	require_equal("si_code", TRAP_OF_PERF, trap.si_code);
	/* It follows the address. */
	memcpy(&data, (char *)&trap + offsetof(siginfo_t, si_addr) + sizeof(void *), sizeof(data));
	require_equal("si_perf_data", COOKIE, data);
}

RULE({
	.id = "sigtrap",
	.says = "With sigtrap, an overflow sends its task SIGTRAP with the event's "
		"sig_data.",
	.source = "perf_event_open(2): sigtrap",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at perf_sigtrap(), and at the task work that calls it.",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_sigtrap,
});
