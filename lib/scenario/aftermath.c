// SPDX-License-Identifier: GPL-2.0
/* Looks for what a scenario may have left behind. */
#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "play.h"

#define CANARY_TRIES 100
#define CANARY_NAP_US 10000

bool (*knows_warning)(const char *line);
static int kernel_log = -1;

void follow_kernel_log(void)
{
	kernel_log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	lseek(kernel_log, 0, SEEK_END);
}

static bool has_logged_trace(void)
{
	char line[8192];
	static bool is_known;
	bool has_trace = false;
	ssize_t length;

	while ((length = read(kernel_log, line, sizeof(line) - 1)) > 0 || errno == EPIPE) {
		line[length < 0 ? 0 : length] = '\0';
		if (strstr(line, ";WARNING: "))
			is_known = knows_warning && knows_warning(line);
		/* The allocator says where it has failed, also when a step made it fail. */
		is_known |= stage->can_fail_allocations && strstr(line, ", mode:0x");
		if (strcasestr(line, ";call trace:")) {
			has_trace |= !is_known;
			is_known = false;
		}
		errno = 0;
	}
	return has_trace;
}

static bool counts_nothing(enum kind kind)
{
	struct step step = { DO_OPEN,
			     { [KIND] = kind, [READ_FORMAT] = PERF_FORMAT_TOTAL_TIME_RUNNING } };
	uint64_t count_and_time[2] = { 0 };
	union wide_attr built;
	int fd;

	build_attributes(&step, &built);
	fd = (int)syscall(SYS_perf_event_open, &built, 0, -1, -1, 0UL);
	take_faults(1);
	if (fd < 0)
		return false;
	if (read(fd, count_and_time, sizeof(count_and_time)) < 0)
		count_and_time[1] = 0;
	close(fd);
	return count_and_time[1] && !count_and_time[0];
}

/* A canary: without it, one scenario's damage would be blamed on each that follows. */
static bool has_stopped_counting(void)
{
	enum kind own = stage->kinds[KIND_COUNTER].is_there ? KIND_COUNTER : KIND_FAULTS;

	for (int try = 0; try < CANARY_TRIES; try++)
		if (!counts_nothing(KIND_FAULTS) && (own == KIND_FAULTS || !counts_nothing(own)))
			return false;
	return true;
}

/* Linux refuses a tracer for a CPU while any task has one, and the other way round. */
bool is_tracer_taken(void)
{
	struct step step = { DO_OPEN, { [KIND] = KIND_TRACER, [ATTR_BITS] = BIT(DISABLED) } };
	union wide_attr built;

	build_attributes(&step, &built);
	for (int pid = -1; pid <= 0 && stage->setting.counter.is_tracer; pid++) {
		int fd = (int)syscall(SYS_perf_event_open, &built, pid,
				      stage->setting.cpus[FIRST_CPU], -1, 0UL);

		if (fd < 0 && errno == EBUSY)
			return true;
		if (fd >= 0)
			close(fd);
	}
	return false;
}

/* The last reference to an event may be dropped a little later. */
static bool keeps_tracer(void)
{
	for (int try = 0; try < CANARY_TRIES; try++) {
		if (!is_tracer_taken())
			return false;
		usleep(CANARY_NAP_US);
	}
	return true;
}

static sigjmp_buf after_rdpmc;

static void leave_rdpmc(int number)
{
	siglongjmp(after_rdpmc, number);
}

/* An emulator may let the instruction through, and then not know it. */
bool can_read_counters(void)
{
	struct sigaction ours = { .sa_handler = leave_rdpmc }, on_segv, on_ill;
	volatile bool is_allowed = false;

	sigaction(SIGSEGV, &ours, &on_segv);
	sigaction(SIGILL, &ours, &on_ill);
	switch (sigsetjmp(after_rdpmc, true)) {
	case 0:
#if defined(__x86_64__) || defined(__i386__)
		__asm__ volatile("rdpmc" : : "c"(0) : "eax", "edx");
		is_allowed = true;
#endif
		break;
	case SIGILL:
		is_allowed = true;
		break;
	default:
		break;
	}
	sigaction(SIGSEGV, &on_segv, NULL);
	sigaction(SIGILL, &on_ill, NULL);
	return is_allowed;
}

enum quantity find_aftermath(void)
{
	if (has_logged_trace())
		return FLAW_SPLAT;
	if (stage->setting.may_disrupt && (has_stopped_counting() || keeps_tracer()))
		return FLAW_DAMAGE;
	return stage->guards_rdpmc && can_read_counters() ? FLAW_OPEN_COUNTERS : 0;
}
