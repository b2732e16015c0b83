// SPDX-License-Identifier: GPL-2.0
/* On a host of KVM, a guest's work and the host's can each be left out of a count. */
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "probes/control.h"
#include "workloads/workload.h"

#define ATTEMPTS 16
#define ITERATIONS (1 << 22)

#ifdef __aarch64__
#include <linux/kvm.h>

#define GUEST_BYTES 0x10000

static int kvm_call(int fd, unsigned long request, const void *argument)
{
	int result = ioctl(fd, request, argument);

	if (result < 0)
		rule_skip("KVM cannot run a guest here (%s)", strerror(errno));
	return result;
}

/* Its one CPU starts at address 0. Each run ends at a store to where it has no memory. */
static int make_guest(void)
{
	static const uint32_t program[] = {
		0xd2a00000 | ITERATIONS >> 16 << 5, /* mov x0, ITERATIONS */
		0xd2a20001, /* mov x1, 0x10000000 */
		0xf1000400, /* subs x0, x0, 1 */
		0x54ffffe1, /* b.ne, back by one */
		0xf9000020, /* str x0, [x1] */
		0x17fffffb, /* b, to the start */
	};
	char *memory =
		mmap(NULL, GUEST_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct kvm_userspace_memory_region region = { .memory_size = GUEST_BYTES,
						      .userspace_addr = (uintptr_t)memory };
	int kvm = open("/dev/kvm", O_RDWR | O_CLOEXEC), machine, cpu;
	struct kvm_vcpu_init kind;

	if (kvm < 0)
		rule_skip("it needs a host of KVM, and /dev/kvm cannot be opened (%s)",
			  strerror(errno));
	if (memory == MAP_FAILED)
		rule_skip("out of memory");
	memcpy(memory, program, sizeof(program));
	__builtin___clear_cache(memory, memory + sizeof(program));
	machine = kvm_call(kvm, KVM_CREATE_VM, NULL);
	kvm_call(machine, KVM_SET_USER_MEMORY_REGION, &region);
	kvm_call(machine, KVM_ARM_PREFERRED_TARGET, &kind);
	cpu = kvm_call(machine, KVM_CREATE_VCPU, NULL);
	kvm_call(cpu, KVM_ARM_VCPU_INIT, &kind);
	return cpu;
}

static void run_guest(int guest)
{
	kvm_call(guest, KVM_RUN, NULL);
}
#else
static int make_guest(void)
{
	rule_skip("only a 64-bit pmucheck can run a guest");
}

static void run_guest(int guest)
{
	(void)guest;
}
#endif

/* @guest is -1 for the host's own work. */
static uint64_t count_on_side(struct probe probe, int guest, bool counts_guest)
{
	struct reading reading;
	int fd;

	probe.attr.exclude_host = counts_guest;
	probe.attr.exclude_guest = !counts_guest;
	fd = open_control(&probe);
	counter_enable(fd);
	if (guest >= 0)
		run_guest(guest);
	else
		spin(ITERATIONS);
	counter_disable(fd);
	reading = pinned_read(&probe, fd);
	probe_close(fd);
	return reading.count;
}

static void expect_left_out(const struct probe *probe, int guest)
{
	const char *side = guest >= 0 ? "guest" : "host";
	uint64_t inside = UINT64_MAX, outside = UINT64_MAX;

	/* Interrupts only ever add, so the least count is the truest. */
	for (int attempt = 0; attempt < ATTEMPTS && (attempt < 3 || outside >= inside / 4);
	     attempt++) {
		uint64_t in = count_on_side(*probe, guest, guest >= 0);
		uint64_t out = count_on_side(*probe, guest, guest < 0);

		inside = in < inside ? in : inside;
		outside = out < outside ? out : outside;
	}
	rule_measure(str("%s-work", side), inside);
	if (out_of_bounds(str("%s-work-excluded", side), outside, 0, inside / 2) || !inside)
		rule_fail(str("exclude_%s", side), str("the %s's work is mostly left out", side),
			  str("%" PRIu64 " with the %s excluded, %" PRIu64 " with the other side",
			      outside, side, inside));
}

static void check_exclude_guest(const struct pmu *pmu)
{
	int guest = make_guest();
	struct probe probe = counting_control(pmu, -1);

	/* The first run faults the guest's memory in. */
	run_guest(guest);
	expect_left_out(&probe, guest);
	expect_left_out(&probe, -1);
}

static bool may_count_guests(const struct pmu *pmu)
{
	return is_core_pmu(pmu) && pmu->machine->identity.arch == ARCH_ARM64 &&
	       !has_quirk(pmu, NEEDS_EXCLUDE_GUEST);
}

static const struct rule rules[] = {
	{
		.id = "exclude-guest",
		.says = "On an arm64 host of KVM, exclude_guest and exclude_host leave out that "
			"side's work.",
		.source = "Documentation/arch/arm64/perf.rst: exclude_host / exclude_guest",
		.oracle = BY_ABI,
		.fix = "Switch the event's filter or its enable bit when KVM enters and leaves the "
		       "guest.",
		.applies = may_count_guests,
		.needs = KERNEL_ACCESS,
		.check = check_exclude_guest,
	},
};

TOPIC(guests, rules);
