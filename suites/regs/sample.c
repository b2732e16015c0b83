// SPDX-License-Identifier: GPL-2.0
#include "sample.h"

#include <inttypes.h>

#include "probes/affinity.h"
#include "probes/control.h"
#include "probes/excuse.h"

#define CLOCK_PERIOD_NS 200000
/* Long enough for an emulated CPU to leave the interrupt handler before the next overflow. */
#define CYCLES_PERIOD 0x100000

struct probe sampling_probe(const struct pmu *pmu)
{
	struct probe probe = is_core_pmu(pmu) ? working_event(pmu, THAT_OPENS) : probe_for(pmu);

	if (is_core_pmu(pmu) && !samples_our_work(pmu))
		rule_skip("this PMU only counts; a sampling event would go to another");
	probe.attr.sample_period = is_core_pmu(pmu) ? CYCLES_PERIOD : CLOCK_PERIOD_NS;
	probe_close(open_control(&probe));
	return probe;
}

void ask_for_registers(struct probe *probe, enum register_set set, uint64_t mask)
{
	probe->attr.sample_type &= ~(uint64_t)(PERF_SAMPLE_REGS_INTR | PERF_SAMPLE_REGS_USER);
	probe->attr.sample_type |= set == INTR_REGS ? PERF_SAMPLE_REGS_INTR : PERF_SAMPLE_REGS_USER;
	probe->attr.sample_regs_intr = set == INTR_REGS ? mask : 0;
	probe->attr.sample_regs_user = set == USER_REGS ? mask : 0;
}

const char *register_set_name(enum register_set set)
{
	return set == INTR_REGS ? "sample_regs_intr" : "sample_regs_user";
}

static NORETURN void end_refused(const struct probe *probe, int error)
{
	struct probe plain = *probe;

	skip_if_excused(probe, error);
	plain.attr.sample_type &= ~(uint64_t)(PERF_SAMPLE_REGS_INTR | PERF_SAMPLE_REGS_USER);
	plain.attr.sample_regs_intr = plain.attr.sample_regs_user = 0;
	open_control(&plain);
	/* Whether this kernel should have them is for the mask rules, which know its release. */
	rule_skip("the registers 0x%" PRIx64 " cannot be sampled (%s); see the mask rules",
		  (uint64_t)(probe->attr.sample_regs_intr | probe->attr.sample_regs_user),
		  errno_name(error));
}

struct sampler sampler_open(const struct probe *probe, void (*workload)(void))
{
	struct sampler sampler = {
		.workload = workload,
		.probe = *probe,
	};

	pin_to_cpu(probe->cpu);
	/* Beside other users it then runs at once, or says that it cannot. */
	sampler.probe.attr.pinned = 1;
	sampler.fd = probe_open(&sampler.probe);
	if (sampler.fd < 0)
		end_refused(&sampler.probe, -sampler.fd);
	sampler.ring = ring_map(sampler.fd);
	sampler.wait = (struct wait){ TIMEOUT_REGISTER_SAMPLE, .ring = sampler.ring };
	return sampler;
}

bool sampler_read(struct sampler *sampler, struct sample *sample)
{
	while (ring_next_sample(sampler->ring, &sampler->probe.attr, sample))
		if (sample->abi != PERF_SAMPLE_REGS_ABI_NONE)
			return true;
	return false;
}

bool sampler_next(struct sampler *sampler, struct sample *sample)
{
	bool found = sampler_read(sampler, sample);

	if (found)
		return true;
	counter_enable(sampler->fd);
	while (!found && wait_step(&sampler->wait)) {
		if (sampler->wait.steps % STEPS_BETWEEN_READS == 1 && !is_scheduled(sampler->fd))
			end_without_counter(&sampler->probe, sampler->fd, ONE_COUNTER);
		sampler->workload();
		found = sampler_read(sampler, sample);
	}
	counter_disable(sampler->fd);
	return found;
}

void sampler_close(struct sampler *sampler)
{
	ring_unmap(sampler->ring);
	probe_close(sampler->fd);
}

void end_for_lack_of_samples(const struct probe *probe)
{
	working_event_on(probe->pmu, probe->cpu, THAT_SAMPLES);
	rule_breach(probe_text(probe),
		    "a sample from the workload, since the control gives samples", "none came");
	rule_end();
}
