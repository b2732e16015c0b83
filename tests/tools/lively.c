// SPDX-License-Identifier: GPL-2.0
/* A suite whose rules use what their own process allows, for the tests of the engine. */
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/changes.h"
#include "made_up_rule.h"
#include "probes/control.h"
#include "workloads/workload.h"

#define THREADS 4
#define NOTES_PER_THREAD 200

static bool spoilt;
static volatile sig_atomic_t signalled;

static void compares_nothing(const struct pmu *pmu)
{
	rule_note("%s", pmu->label);
}

static void in_child(void (*work)(void))
{
	if (fork() == 0) {
		work();
		rule_end();
	}
	evidence(wait(NULL) > 0);
}

static void fail(void)
{
	rule_breach("the child", "nothing", "something");
}

static void skip(void)
{
	rule_skip("the child cannot");
}

static void forge(void)
{
	execlp("echo", "echo", "ok 99 events.system.forged", NULL);
}

static void child_fails(const struct pmu *pmu)
{
	(void)pmu;
	in_child(fail);
}

static void child_skips(const struct pmu *pmu)
{
	(void)pmu;
	in_child(skip);
}

static void child_execs(const struct pmu *pmu)
{
	(void)pmu;
	in_child(forge);
}

static void leaves_child(const struct pmu *pmu)
{
	pid_t child = fork();

	(void)pmu;
	if (child == 0)
		for (;;)
			pause();
	expect_measured("child", "its PID", child, 1, UINT64_MAX);
}

static void *write_notes(void *unused)
{
	for (int i = 0; i < NOTES_PER_THREAD; i++)
		rule_note("%s", str("%d", i));
	fail();
	return unused;
}

static void threads_fail(const struct pmu *pmu)
{
	pthread_t threads[THREADS];

	(void)pmu;
	for_each(thread, threads, THREADS)
		pthread_create(thread, NULL, write_notes, NULL);
	for_each(thread, threads, THREADS)
		pthread_join(*thread, NULL);
}

static void note_signal(int number)
{
	signalled = number;
}

static void takes_signal(const struct pmu *pmu)
{
	(void)pmu;
	spoilt = true;
	signal(SIGINT, note_signal);
	raise(SIGINT);
	if (!evidence(signalled == SIGINT))
		fail();
}

static void starts_afresh(const struct pmu *pmu)
{
	(void)pmu;
	if (!evidence(!spoilt && signal(SIGINT, SIG_DFL) == SIG_DFL))
		fail();
}

static void blames_earlier(const struct pmu *pmu)
{
	rule_blame("events.starts-afresh", pmu, "it is broken");
}

static void blames_later(const struct pmu *pmu)
{
	rule_blame("events.blamed", pmu, "it is broken");
}

static void blames_rightly(const struct pmu *pmu)
{
	rule_blame("events.child-fails", pmu, "it is broken");
}

/* Enough records to go round the buffer several times, of a size that does not divide it. */
static void ring_wraps(const struct pmu *pmu)
{
	struct probe probe = probe_for(pmu);
	uint64_t last = 0;
	struct ring *ring;
	int fd;

	probe.pid = 0;
	probe.cpu = -1;
	probe.attr.exclude_kernel = 1;
	probe.attr.sample_period = 10000;
	probe.attr.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_READ;
	fd = open_control(&probe);
	ring = ring_map(fd);
	counter_enable(fd);
	while (ring->position < 3 * ring->size) {
		struct sample sample;

		spin_for_us(1000);
		rule_progress();
		for (; ring_next_sample(ring, &probe.attr, &sample); last = sample.reading.count)
			expect_that(sample.pid == (uint32_t)getpid() &&
					    sample.reading.count >= last,
				    "a sample", "this task's, with a count that does not fall",
				    str("a count of %" PRIu64 " after %" PRIu64,
					sample.reading.count, last));
	}
}

static void reads_group(const struct pmu *pmu)
{
	struct probe probe = probe_for(pmu), member;
	struct reading reading;
	int fd;

	probe.pid = 0;
	probe.cpu = -1;
	probe.flags = PERF_FLAG_FD_CLOEXEC;
	probe.attr.exclude_kernel = 1;
	probe.attr.read_format |= PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	member = probe;
	member.group = fd = open_control(&probe);
	open_control(&member);
	counter_steer(fd, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP);
	spin_for_us(2000);
	reading = pinned_read(&probe, fd);
	expect_equal("the group's flags", FD_CLOEXEC, fcntl(fd, F_GETFD));
	expect_at_least("the leader's count", reading.count, 1000000);
	expect_at_least("the group's time running", reading.time_running, 1);
}

/* The tests name an ordinary file. As a folder, it cannot be written even by root. */
static void loses_setting(const struct pmu *pmu)
{
	const char *path = getenv("SETTING_FILE");

	(void)pmu;
	if (!path)
		rule_skip("there is no setting");
	evidence(!change_setting(path, "changed") && !unlink(path) && !mkdir(path, 0700));
}

/* The tests name a file, which keeps count between processes. */
static long count_try(void)
{
	FILE *file = getenv("TRIES_FILE") ? fopen(getenv("TRIES_FILE"), "ae") : NULL;
	long tries;

	if (!file)
		rule_skip("there is no file of tries");
	fputc('.', file);
	tries = ftell(file);
	fclose(file);
	return tries;
}

static void fails_at_first(const struct pmu *pmu)
{
	(void)pmu;
	require_equal("the first try", false, count_try() == 1);
}

static void crashes_at_second(const struct pmu *pmu)
{
	(void)pmu;
	if (count_try() == 2)
		raise(SIGKILL);
	require_equal("each try", 0, 1);
}

static void sees_zero(const struct pmu *pmu)
{
	(void)pmu;
	expect_measured("misses", "the misses", 0, 0, 10);
}

RULE({ .id = "idle-offline", .says = "", .whole_system = true, .check = compares_nothing });
LIVE_RULE("idle", compares_nothing);
LIVE_RULE("child-fails", child_fails);
LIVE_RULE("child-skips", child_skips);
LIVE_RULE("child-execs", child_execs);
LIVE_RULE("leaves-child", leaves_child);
LIVE_RULE("threads-fail", threads_fail);
LIVE_RULE("takes-signal", takes_signal);
LIVE_RULE("starts-afresh", starts_afresh);
LIVE_RULE("blames-earlier", blames_earlier);
LIVE_RULE("blames-later", blames_later);
LIVE_RULE("blames-rightly", blames_rightly);
LIVE_RULE("blamed", starts_afresh);
LIVE_RULE("ring-wraps", ring_wraps);
LIVE_RULE("reads-group", reads_group);
LIVE_RULE("loses-setting", loses_setting);
LIVE_RULE("fails-at-first", fails_at_first);
LIVE_RULE("crashes-at-second", crashes_at_second);
RULE({ .id = "damages",
       .says = "",
       .whole_system = true,
       .needs = LIVE_KERNEL,
       .may_damage = true,
       .check = fails_at_first });
LIVE_RULE("sees-zero", sees_zero);

SUITE_MAIN("events", "nothing")
