// SPDX-License-Identifier: GPL-2.0
/* What the system call makes of its arguments, before any PMU sees them. */
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "probes/task.h"

/* Returns -1 and errno, or 0. The kernel may write to @attr. */
static int open_sized(const struct probe *probe, struct perf_event_attr *attr, uint32_t size)
{
	int fd;

	attr->size = size;
	fd = (int)syscall(SYS_perf_event_open, attr, probe->pid, probe->cpu, -1, 0UL);
	probe_close(fd);
	return fd < 0 ? -1 : 0;
}

static void check_attribute_sizes(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_OPENS);
	size_t page = sysconf(_SC_PAGESIZE);
	struct perf_event_attr *attr = rule_alloc(2 * page);
	uint32_t own;

	memcpy(attr, &probe.attr, PERF_ATTR_SIZE_VER0);
	expect_errno("a size below the first version's",
		     open_sized(&probe, attr, PERF_ATTR_SIZE_VER0 - 1), E2BIG);
	own = attr->size;
	if (!expect_measured("size", "a refused size", own, PERF_ATTR_SIZE_VER0, page - 1,
			     .expected = "the kernel writes back its own", .seen = str("%u", own)))
		return;
	expect_errno("a size of 0", open_sized(&probe, attr, 0), 0);
	for (uint32_t size = PERF_ATTR_SIZE_VER0; size <= own; size += sizeof(uint64_t))
		expect_errno(str("a size of %u", size), open_sized(&probe, attr, size), 0);
	expect_errno("a whole page, with zeros past the kernel's size",
		     open_sized(&probe, attr, page), 0);
	expect_errno("more than a page", open_sized(&probe, attr, page + 1), E2BIG);
	((char *)attr)[own] = 1;
	expect_errno("a byte past the kernel's size that is not 0", open_sized(&probe, attr, page),
		     E2BIG);
}

RULE({
	.id = "attribute-sizes",
	.says = "Every size of perf_event_attr is taken, unless it is too small or hides "
		"an unknown field; then the kernel gives its own.",
	.source = "perf_event_open(2): size",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at perf_copy_attr().",
	.applies = is_software_pmu,
	.needs = LIVE_KERNEL,
	.check = check_attribute_sizes,
});

#define TOP_BIT (1ULL << 63)
/* Of perf_event_attr */
#define FLAGS_WORD 5
#define EXPECT_REFUSED_WITH(control, field, value, error)                       \
	do {                                                                    \
		struct probe changed = control;                                 \
		changed.field = value;                                          \
		expect_open(#field " = " #value, error, probe_errno(&changed)); \
	} while (0)

static void check_reserved_bits(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_OPENS), flagged = control;

	/* It has no name yet, and bit fields are laid out from the top on a big-endian CPU. */
	flagged.newer.before_config3[FLAGS_WORD] |=
		__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 1 : TOP_BIT;
	expect_open("the last flag", EINVAL, probe_errno(&flagged));
	EXPECT_REFUSED_WITH(control, attr.sample_type, TOP_BIT, EINVAL);
	EXPECT_REFUSED_WITH(control, attr.read_format, TOP_BIT, EINVAL);
	EXPECT_REFUSED_WITH(control, attr.sample_period, TOP_BIT, EINVAL);
	EXPECT_REFUSED_WITH(control, flags, 1U << 31, EINVAL);
}

RULE({
	.id = "reserved-bits",
	.says = "A reserved bit of the attributes or the flags is refused.",
	.source = "perf_event_open(2): EINVAL",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Refuse what is unknown, so that it can mean something later.",
	.applies = is_software_pmu,
	.needs = LIVE_KERNEL,
	.check = check_reserved_bits,
});

static void check_targets(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_OPENS), member = control;
	int not_an_event = open("/", O_RDONLY | O_CLOEXEC);

	EXPECT_REFUSED_WITH(control, pid, INT32_MAX, ESRCH);
	EXPECT_REFUSED_WITH(control, cpu, INT32_MAX, EINVAL);
	EXPECT_REFUSED_WITH(control, group, INT32_MAX, EBADF);
	EXPECT_REFUSED_WITH(control, group, not_an_event, EBADF);
	member.group = open_control(&control);
	EXPECT_REFUSED_WITH(member, cpu, -1, EINVAL);
	EXPECT_REFUSED_WITH(member, attr.pinned, 1, EINVAL);
	EXPECT_REFUSED_WITH(member, attr.exclusive, 1, EINVAL);
	EXPECT_REFUSED_WITH(member, attr.inherit, 1, EINVAL);
	EXPECT_REFUSED_WITH(control, group, open_control(&member), EINVAL);
}

RULE({
	.id = "targets",
	.says = "A task, CPU or group that does not exist is refused, as is a member that "
		"does not fit its leader.",
	.source = "perf_event_open(2): ERRORS",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at the tests in perf_event_open().",
	.applies = is_software_pmu,
	.needs = LIVE_KERNEL,
	.check = check_targets,
});

static void check_open_flags(const struct pmu *pmu)
{
	struct probe plain = working_event(pmu, THAT_SAMPLES | AT_WILL), flagged = plain;
	int mapped = open_control(&plain), fd;
	struct ring *ring = ring_map(mapped);
	struct sample sample;

	flagged.flags = PERF_FLAG_FD_CLOEXEC | PERF_FLAG_FD_OUTPUT | PERF_FLAG_FD_NO_GROUP;
	flagged.group = mapped;
	fd = open_control(&flagged);
	require_equal("FD_CLOEXEC, without its flag", 0, fcntl(mapped, F_GETFD));
	require_equal("FD_CLOEXEC, with its flag", FD_CLOEXEC, fcntl(fd, F_GETFD));
	counter_enable(fd);
	require_counting(&flagged, fd,
			 "an event with PERF_FLAG_FD_NO_GROUP, whose group_fd is disabled");
	require_sample(&flagged, fd, ring, &sample,
		       "the ring of group_fd, with PERF_FLAG_FD_OUTPUT");
}

RULE({
	.id = "open-flags",
	.says = "The flags close an event on exec, keep it out of a group, and send its "
		"samples to another ring.",
	.source = "perf_event_open(2): flags",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at the flags in perf_event_open().",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_open_flags,
});

static void check_contradictions(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_OPENS), base = control;
	struct task other = start_task(pmu);

	base.attr.freq = 1;
	EXPECT_REFUSED_WITH(base, attr.sample_freq, INT64_MAX, EINVAL);
	base = control;
	base.attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	EXPECT_REFUSED_WITH(base, attr.branch_sample_type, PERF_SAMPLE_BRANCH_USER, EINVAL);
	EXPECT_REFUSED_WITH(base, attr.branch_sample_type, TOP_BIT, EINVAL);
	base.attr.sample_type = PERF_SAMPLE_STACK_USER;
	if (!probe_errno(&base)) {
		EXPECT_REFUSED_WITH(base, attr.sample_stack_user, 12, EINVAL);
		EXPECT_REFUSED_WITH(base, attr.sample_stack_user, 0x10000, EINVAL);
	}
	base = control;
	base.attr.sample_type = PERF_SAMPLE_WEIGHT_TYPE;
	expect_open("attr.sample_type = PERF_SAMPLE_WEIGHT | SAMPLE_WEIGHT_STRUCT", EINVAL,
		    probe_errno(&base));
	base = control;
	base.attr.inherit_thread = 1;
	expect_open("inherit_thread without inherit", EINVAL, probe_errno(&base));
	base = control;
	base.attr.sigtrap = 1;
	expect_open("sigtrap without remove_on_exec", EINVAL, probe_errno(&base));
	base = control;
	base.attr.enable_on_exec = base.attr.remove_on_exec = 1;
	expect_open("remove_on_exec with enable_on_exec", EINVAL, probe_errno(&base));
	base = control;
	base.cpu = -1;
	EXPECT_REFUSED_WITH(base, flags, PERF_FLAG_PID_CGROUP, EINVAL);
	base = control;
	base.attr.use_clockid = 1;
	EXPECT_REFUSED_WITH(base, attr.clockid, CLOCK_THREAD_CPUTIME_ID, EINVAL);
	base.attr.clockid = CLOCK_MONOTONIC;
	base.group = control.group = open_control(&control);
	expect_open("a sibling on another clock than its leader", EINVAL, probe_errno(&base));
	control.pid = other.pid;
	expect_open("a sibling for another task than its leader", EINVAL, probe_errno(&control));
	end_task(&other);
}

RULE({
	.id = "contradictions",
	.says = "Attributes that are out of range, or that contradict each other or the "
		"group's leader, are refused.",
	.source = "perf_event_open(2): EINVAL",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at perf_copy_attr(), and at the checks on group_leader.",
	.applies = is_software_pmu,
	.needs = LIVE_KERNEL,
	.check = check_contradictions,
});
