// SPDX-License-Identifier: GPL-2.0
/* The calls on an event, made by the task that holds it. */
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "play.h"

#define ABSENT INT32_MAX /* as a task, a CPU or a descriptor */
/* Every architecture has its first three. */
#define SAMPLED_REGISTERS 7
/* Of perf_event_attr, counted in words */
#define FLAGS_WORD 5
#define AUX_WORD 14
#define SIG_DATA_WORD 15
#define CONFIG3_WORD 16
#define CONFIG4_WORD 17

#define events (stage->play.events)

static uint64_t as_bit_fields(uint64_t bits, int width)
{
	uint64_t fields = 0;

	for (int bit = 0; bit < width; bit++)
		if (bits & BIT(bit))
			fields |=
				BIT(__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? width - 1 - bit : bit);
	return fields;
}

static void aim(const struct step *step, union wide_attr *built)
{
	const uint64_t *config = stage->setting.counter.config;
	struct perf_event_attr *attr = &built->attr;

	switch (step->with[KIND]) {
	case KIND_KPROBE:
	case KIND_KRETPROBE:
		attr->config1 = (uintptr_t)stage->kernel_symbol;
		break;
	case KIND_UPROBE:
	case KIND_URETPROBE:
		attr->config1 = (uintptr_t)stage->program;
		attr->config2 = stage->function_offset;
		break;
	case KIND_WATCHPOINT:
		attr->bp_type = step->with[BP_TYPE];
		attr->bp_addr = WATCHED_ADDRESS + step->with[BP_OFFSET];
		attr->bp_len = step->with[BP_LEN];
		break;
	case KIND_BREAKPOINT:
		attr->bp_type = 4; /* HW_BREAKPOINT_X */
		attr->bp_addr = stage->function_address;
		attr->bp_len = sizeof(long);
		break;
	case KIND_COUNTER:
	case KIND_TRACER:
		attr->config = config[0];
		attr->config1 = config[1] |
				(stage->has_user_access && reads_own_counter(step) ? RDPMC_BIT : 0);
		attr->config2 = config[2];
		built->words[CONFIG3_WORD] = config[3];
		built->words[CONFIG4_WORD] = config[4];
		break;
	default:
		break;
	}
}

void build_attributes(const struct step *step, union wide_attr *built)
{
	const uint64_t *with = step->with;
	const uint32_t aux[] = { with[AUX_SAMPLE_SIZE], as_bit_fields(with[AUX_ACTION], 32) };
	struct perf_event_attr *attr = &built->attr;

	memset(built, 0, sizeof(*built));
	built->words[FLAGS_WORD] = as_bit_fields(with[ATTR_BITS], 64);
	memcpy(&built->words[AUX_WORD], aux, sizeof(aux));
	built->words[SIG_DATA_WORD] = HAS(step, SENDS_SIGTRAP) ? with[EVENT] : 0;
	attr->size = (CONFIG4_WORD + 1) * sizeof(uint64_t);
	attr->type = stage->kinds[with[KIND]].type;
	attr->config = stage->kinds[with[KIND]].config;
	attr->sample_period = with[PERIOD];
	attr->sample_type = with[SAMPLE_TYPE];
	attr->read_format = with[READ_FORMAT];
	attr->precise_ip = with[PRECISE_IP];
	attr->wakeup_events = with[WAKEUP];
	attr->branch_sample_type = with[BRANCH_TYPE];
	attr->sample_regs_user = attr->sample_type & PERF_SAMPLE_REGS_USER ? SAMPLED_REGISTERS : 0;
	attr->sample_regs_intr = attr->sample_type & PERF_SAMPLE_REGS_INTR ? SAMPLED_REGISTERS : 0;
	attr->sample_stack_user = with[STACK_BYTES];
	attr->clockid = (int32_t)with[CLOCK];
	attr->aux_watermark = with[AUX_WATERMARK];
	attr->sample_max_stack = with[MAX_STACK];
	aim(step, built);
}

/* For this thread alone. Root stays its saved user, so that there is a way back. */
static bool become(enum user user)
{
	static const int capabilities[NR_USERS] = {
		[AS_NOBODY] = -1,	    [AS_PERFMON] = 38,
		[AS_ADMIN] = CAP_SYS_ADMIN, [AS_PTRACE] = CAP_SYS_PTRACE,
		[AS_KILL] = CAP_KILL,	    [AS_IPC_LOCK] = CAP_IPC_LOCK,
	};
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3, 0 };
	struct __user_cap_data_struct sets[2];
	int wanted = capabilities[user];

	if (!stage->setting.may_disrupt || syscall(SYS_setresuid, NOBODY, NOBODY, 0) ||
	    syscall(SYS_capget, &header, sets))
		return false;
	if (wanted >= 0)
		sets[wanted / 32].effective = 1U << wanted % 32;
	return !syscall(SYS_capset, &header, sets);
}

static void become_root(void)
{
	syscall(SYS_setresuid, 0, 0, 0);
	prctl(PR_SET_DUMPABLE, 1, 0, 0, 0);
}

static bool answers(long result)
{
	stage->answer.error = result < 0 ? errno : 0;
	observe(SEEN_ERRNO, 0, errno_bit(stage->answer.error));
	return result >= 0;
}

/* One that is closed, or never opened, is a descriptor that does not exist. */
static int descriptor(uint64_t event)
{
	if (!event)
		return -1;
	return events[event].was_opened && events[event].fd >= 0 ? events[event].fd : ABSENT;
}

static bool is_out_of_reach(uint64_t event, int process)
{
	return event && descriptor(event) != ABSENT && events[event].process != process;
}

static void redirect(int event, int owner)
{
	events[event].ring = owner ? events[owner].ring : 0;
	events[events[event].ring].writers |= BIT(event);
	events[events[event].ring].has_shared_page = true;
}

static int open_as_user(const struct step *step, const union wide_attr *built)
{
	const uint64_t *with = step->with;
	const struct played_task *target = &stage->play.tasks[with[TASK]];
	int cpu = with[CPU] == NO_SUCH_CPU ? ABSENT : stage->setting.cpus[with[CPU]];
	int pid = !with[TASK] ? -1 : target->is_alive ? target->tid : ABSENT, fd = -1, error;
	/* A leader that was never opened stands for a file that is no event. */
	int group =
		with[GROUP] && !events[with[GROUP]].was_opened ? stage_fd : descriptor(with[GROUP]);
	union wide_attr copy = *built; /* the kernel may write to it */

	if (with[CGROUP]) {
		make_cgroups();
		pid = open(cgroup_path((int)with[CGROUP], ""), O_RDONLY | O_CLOEXEC);
	}
	if (with[AS] && !become(with[AS])) {
		skip_step();
	} else {
		fail_allocation(with[FAILING]);
		fd = (int)syscall(SYS_perf_event_open, &copy, pid, cpu, group,
				  (unsigned long)with[OPEN_FLAGS] |
					  (with[CGROUP] ? PERF_FLAG_PID_CGROUP : 0));
		fail_allocation(0);
	}
	error = errno;
	if (with[AS])
		become_root();
	if (with[CGROUP])
		close(pid);
	errno = error;
	return fd;
}

static void open_event(int process, const struct step *step)
{
	const uint64_t *with = step->with;
	int number = (int)with[EVENT], group = (int)with[GROUP];
	struct played_event *event = &events[number];

	if (event->was_opened || !stage->kinds[with[KIND]].is_there ||
	    is_out_of_reach(group, process) || (with[CGROUP] && !stage_has_cgroups()) ||
	    (with[CPU] == SECOND_CPU && stage->setting.cpus[SECOND_CPU] < 0)) {
		skip_step();
		return;
	}
	*event = (struct played_event){ .opening = *step, .process = process };
	build_attributes(step, &event->as_opened);
	event->opened_at = HAS(step, USE_CLOCKID) ? clock_ns((clockid_t)with[CLOCK]) : 0;
	event->read_at = clock_ns(CLOCK_MONOTONIC_RAW);
	event->fd = open_as_user(step, &event->as_opened);
	if (stage->answer.was_skipped || !answers(event->fd))
		return;
	event->was_opened = true;
	event->leader = group && !(with[OPEN_FLAGS] & PERF_FLAG_FD_NO_GROUP) ? group : number;
	if (group && (with[OPEN_FLAGS] & PERF_FLAG_FD_OUTPUT))
		redirect(number, group);
	ioctl(event->fd, PERF_EVENT_IOC_ID, &event->id);
	observe(SEEN_CLOEXEC, number, fcntl(event->fd, F_GETFD) & FD_CLOEXEC);
}

void close_event(int event)
{
	if (events[event].fd >= 0)
		close(events[event].fd);
	events[event].fd = -1;
}

void forget_ring(int event)
{
	events[event].page = NULL;
	events[event].area = (struct played_area){ 0 };
	for_each(writer, events, EVENT_SLOTS)
		writer->ring = writer->ring == event ? 0 : writer->ring;
}

void unmap_ring(int event)
{
	if (events[event].page)
		munmap(events[event].page, events[event].size + sysconf(_SC_PAGESIZE));
	unmap_aux(&events[event]);
	forget_ring(event);
}

/* A second mapping of a ring is only tried. */
static void map_ring(int number, const struct step *step)
{
	struct played_event *event = &events[number];
	size_t page = sysconf(_SC_PAGESIZE), size = step->with[AMOUNT] % 4096 * page;
	struct rlimit usual, lower;
	void *start = MAP_FAILED;

	getrlimit(RLIMIT_MEMLOCK, &usual);
	lower = (struct rlimit){ step->with[LOCK_LIMIT] * page, usual.rlim_max };
	if ((event->ring && event->ring != number) ||
	    (step->with[AS] && (setrlimit(RLIMIT_MEMLOCK, &lower) || !become(step->with[AS])))) {
		skip_step();
	} else {
		fail_allocation(step->with[FAILING]);
		start = mmap(NULL, page + size,
			     PROT_READ | (OPTS(step, READ_ONLY) ? 0 : PROT_WRITE),
			     OPTS(step, PRIVATE) ? MAP_PRIVATE : MAP_SHARED, event->fd,
			     OPTS(step, AT_OFFSET) ? (off_t)(page + size) : 0);
		fail_allocation(0);
		answers(start == MAP_FAILED ? -1 : 0);
	}
	if (step->with[AS]) {
		become_root();
		setrlimit(RLIMIT_MEMLOCK, &usual);
	}
	if (start == MAP_FAILED)
		return;
	if (event->page) {
		munmap(start, page + size);
		return;
	}
	event->page = start;
	event->ring = number;
	event->size = size;
	event->position = event->records = event->has_shared_page = 0;
	event->writers = BIT(number);
	event->is_read_only = OPTS(step, READ_ONLY);
	if (event->page->data_offset != page || event->page->data_size != size)
		observe(FLAW_USER_PAGE, number, event->page->data_size + 1);
}

/* What is left of a ring that the kernel lets us split is of no more use. */
static void split_ring(int number, bool by_protection)
{
	const struct played_event *event = &events[number];
	char *data = (char *)event->page + sysconf(_SC_PAGESIZE);

	if (!event->size)
		skip_step();
	else if (answers(by_protection ? mprotect(data, event->size, PROT_NONE) :
					 munmap(data, event->size)))
		unmap_ring(number);
}

static void use_mapping(int number, const struct step *step)
{
	const struct played_event *event = &events[number];
	size_t size = sysconf(_SC_PAGESIZE) + event->size;
	int protection = PROT_READ | (event->is_read_only ? 0 : PROT_WRITE);

	if (step->verb == DO_UNMAP)
		unmap_ring(number);
	else if (step->verb == DO_UNMAP_AUX)
		unmap_aux(&events[number]);
	else if (step->verb == DO_DRAIN)
		drain_ring(number);
	else if (step->verb == DO_SPLIT)
		split_ring(number, OPTS(step, BY_PROTECT));
	else
		answers(mprotect(event->page, size, PROT_NONE) ?:
				mprotect(event->page, size, protection));
}

static void poll_event(int number)
{
	struct pollfd polled = { events[number].fd, POLLIN | POLLRDNORM, 0 };
	const struct played_event *owner = &events[events[number].ring];

	stage->answer.traced[0] = bytes_traced(owner);
	stage->answer.written[0] = owner->page ? bytes_written(owner) : 0;
	if (answers(poll(&polled, 1, 0)))
		observe(SEEN_POLL, number, polled.revents);
	stage->answer.traced[1] = bytes_traced(owner);
	stage->answer.written[1] = owner->page ? bytes_written(owner) : 0;
}

static long modify(struct played_event *event, const struct step *step)
{
	struct step changed = event->opening;
	union wide_attr built;

	changed.with[BP_TYPE] = step->with[BP_TYPE];
	changed.with[BP_OFFSET] = step->with[BP_OFFSET];
	changed.with[BP_LEN] = step->with[BP_LEN];
	changed.with[ATTR_BITS] &= ~BIT(DISABLED);
	changed.with[ATTR_BITS] |= HAS(step, DISABLED);
	build_attributes(&changed, &built);
	return ioctl(event->fd, PERF_EVENT_IOC_MODIFY_ATTRIBUTES, &built);
}

static void set_filter(int fd, const struct step *step)
{
	static const char *const filters[] = { [PASS_NONE] = "CPU < 0",
					       [PASS_ALL] = "CPU >= 0",
					       [BY_KERNEL_STRING] = "filename ~ \"*\"" };
	uint64_t which = step->with[AMOUNT] < COUNT_OF(filters) ? step->with[AMOUNT] : PASS_ALL;

	if (step->with[AS] && !become(step->with[AS]))
		skip_step();
	else
		answers(ioctl(fd, PERF_EVENT_IOC_SET_FILTER, filters[which]));
	if (step->with[AS])
		become_root();
}

static void attach_program(const struct played_event *event)
{
	int program = stage->has_bpf ? load_program(event->opening.with[KIND]) : -1;

	if (program < 0) {
		skip_step();
		return;
	}
	answers(ioctl(event->fd, PERF_EVENT_IOC_SET_BPF, program));
	close(program);
}

static long steer(int number, const struct step *step)
{
	unsigned long flags = OPTS(step, WHOLE_GROUP) ? PERF_IOC_FLAG_GROUP : 0;
	unsigned long amount = step->with[AMOUNT];
	uint32_t query[3] = { 1 };
	int fd = events[number].fd;

	switch (step->verb) {
	case DO_ENABLE:
		return ioctl(fd, PERF_EVENT_IOC_ENABLE, flags);
	case DO_DISABLE:
		return ioctl(fd, PERF_EVENT_IOC_DISABLE, flags);
	case DO_RESET:
		return ioctl(fd, PERF_EVENT_IOC_RESET, flags);
	case DO_REFRESH:
		return ioctl(fd, PERF_EVENT_IOC_REFRESH, amount);
	case DO_PERIOD:
		return ioctl(fd, PERF_EVENT_IOC_PERIOD, &step->with[PERIOD]);
	case DO_OUTPUT:
		return ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, (long)descriptor(step->with[GROUP]));
	case DO_PAUSE:
		return ioctl(fd, PERF_EVENT_IOC_PAUSE_OUTPUT, amount);
	case DO_MODIFY:
		return modify(&events[number], step);
	case DO_ASYNC:
		events[number].is_async = true;
		return fcntl(fd, F_SETOWN, stage->play.tasks[0].pid)  ?:
			       fcntl(fd, F_SETSIG, SIGRTMIN + number) ?:
									fcntl(fd, F_SETFL, O_ASYNC);
	default:
		if (step->with[REQUEST] == SET_BPF)
			return ioctl(fd, PERF_EVENT_IOC_SET_BPF, ABSENT);
		return ioctl(fd,
			     step->with[REQUEST] == QUERY_BPF ? PERF_EVENT_IOC_QUERY_BPF :
								_IO('$', 0xff),
			     query);
	}
}

void call_on_event(int task, const struct step *step)
{
	int number = (int)step->with[EVENT], process = stage->play.tasks[task].process;
	bool is_on_mapping = step->verb >= DO_UNMAP && step->verb <= DO_DRAIN;
	bool is_redirected = events[number].ring && events[number].ring != number;
	bool is_there = is_on_mapping ? !!events[number].page : descriptor(number) != ABSENT;

	if (step->verb == DO_OPEN)
		open_event(process, step);
	else if (!is_there || is_out_of_reach(step->with[GROUP], process) ||
		 (step->verb == DO_MAP_AUX && is_redirected))
		skip_step();
	else if (is_on_mapping)
		use_mapping(number, step);
	else if (step->verb == DO_CLOSE)
		close_event(number);
	else if (step->verb == DO_READ)
		read_event(number, OPTS(step, TOO_SHORT));
	else if (step->verb == DO_MAP)
		map_ring(number, step);
	else if (step->verb == DO_MAP_AUX)
		answers(map_aux(&events[number], step));
	else if (step->verb == DO_POLL)
		poll_event(number);
	else if (step->verb == DO_FILTER)
		set_filter(events[number].fd, step);
	else if (step->verb == DO_BPF)
		attach_program(&events[number]);
	else if (answers(steer(number, step)) && step->verb == DO_OUTPUT)
		redirect(number, (int)step->with[GROUP]);
	if (!stage->answer.was_skipped)
		check_user_read(number);
}

#undef events
