// SPDX-License-Identifier: GPL-2.0
/* On a host of KVM, a guest's work and the host's can each be left out of a count. */
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "probes/control.h"
#include "workloads/workload.h"

/* With its caches off, a guest on an older core is hundreds of times slower than its host. */
#define FEWEST_ROUNDS (1 << 12)
#define MOST_ROUNDS (1 << 22)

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
		0xaa0203e0, /* mov x0, x2 */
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

static void run_guest(int guest, uint64_t rounds)
{
	struct kvm_one_reg x2 = { .id = KVM_REG_ARM64 | KVM_REG_SIZE_U64 | KVM_REG_ARM_CORE |
					KVM_REG_ARM_CORE_REG(regs.regs[2]),
				  .addr = (uintptr_t)&rounds };

	kvm_call(guest, KVM_SET_ONE_REG, &x2);
	kvm_call(guest, KVM_RUN, NULL);
}
#else
static int make_guest(void)
{
	rule_skip("only a 64-bit pmucheck can run a guest");
}

static void run_guest(int guest, uint64_t rounds)
{
	(void)guest, (void)rounds;
}
#endif

/* @guest is -1 for the host's own work. */
static uint64_t count_on_side(struct probe probe, int guest, uint64_t rounds, bool counts_guest)
{
	struct reading reading;
	int fd;

	probe.attr.exclude_host = counts_guest;
	probe.attr.exclude_guest = !counts_guest;
	fd = open_control(&probe);
	counter_enable(fd);
	if (guest >= 0)
		run_guest(guest, rounds);
	else
		spin(rounds);
	counter_disable(fd);
	reading = pinned_read(&probe, fd);
	probe_close(fd);
	return reading.count;
}

static uint64_t least_on_side(const struct probe *probe, int guest, uint64_t rounds,
			      bool counts_guest)
{
	uint64_t least = UINT64_MAX;

	for (int run = 0; run < RUNS_FOR_LEAST; run++) {
		uint64_t count = count_on_side(*probe, guest, rounds, counts_guest);

		least = count < least ? count : least;
		rule_progress();
	}
	return least;
}

static void expect_left_out(const struct probe *probe, int guest)
{
	const char *side = guest >= 0 ? "guest" : "host";
	uint64_t inside = 0, outside = 0, rounds = FEWEST_ROUNDS;

	for (int attempt = 0;
	     attempt < ATTEMPTS_AT_GUEST_WORK && outside >= inside / CLEAR_GAP_PART; attempt++) {
		inside = least_on_side(probe, guest, rounds, guest >= 0);
		outside = least_on_side(probe, guest, rounds, guest < 0);
		if (rounds < MOST_ROUNDS)
			rounds *= 4;
	}
	rule_measure(str("%s-work", side), inside);
	if (expect_at_least(
		    str("exclude_%s", side), inside, 1,
		    .expected = str("the %s's work is counted with the other side excluded", side)))
		expect_measured(str("%s-work-excluded", side), str("exclude_%s", side), outside, 0,
				inside / EXCLUDED_WORK_PART,
				.expected = str("the %s's work is mostly left out", side),
				.seen = str("%" PRIu64 " with the %s excluded, %" PRIu64
					    " with the other side",
					    outside, side, inside));
}

static void check_exclude_guest(const struct pmu *pmu)
{
	int guest = make_guest();
	struct probe probe = working_event(pmu, THAT_COUNTS);

	/* The first run faults the guest's memory in. */
	run_guest(guest, 1);
	expect_left_out(&probe, guest);
	expect_left_out(&probe, -1);
}

static bool may_count_guests(const struct pmu *pmu)
{
	return is_core_pmu(pmu) && pmu->machine->identity.arch == ARCH_ARM64 &&
	       !has_quirk(pmu, NEEDS_EXCLUDE_GUEST);
}

RULE({
	.id = "exclude-guest",
	.says = "On an arm64 host of KVM, exclude_guest and exclude_host leave out that "
		"side's work.",
	.source = "Documentation/arch/arm64/perf.rst: exclude_host / exclude_guest",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Switch the event's filter or its enable bit when KVM enters and leaves the "
	       "guest.",
	.applies = may_count_guests,
	.needs = KERNEL_ACCESS,
	.check = check_exclude_guest,
});
