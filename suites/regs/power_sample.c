// SPDX-License-Identifier: GPL-2.0
#include "power_sample.h"

#include "drivers/power.h"
#include "hold.h"

bool has_sier(const struct pmu *pmu)
{
	return is_power_core_pmu(pmu) && (power_family(pmu) & ~POWER_LEGACY);
}

uint64_t bits_of(uint64_t word, int shift, int width)
{
	return word >> shift & REGS(0, width - 1);
}

int pmc_of(uint64_t code)
{
	return (int)bits_of(code, 16, 4);
}

bool is_programmed(uint64_t mmcr1, int pmc, uint64_t code)
{
	return bits_of(mmcr1, 64 - 4 * pmc, 4) == bits_of(code, 12, 4) &&
	       bits_of(mmcr1, 40 - 2 * pmc, 2) == bits_of(code, 10, 2) &&
	       bits_of(mmcr1, 32 - 8 * pmc, 8) == bits_of(code, 0, 8);
}

bool power_sample(struct probe leader, const struct probe *passenger, uint64_t mask,
		  struct sample *sample)
{
	struct sampler sampler;
	bool found = false;
	int member = 0;

	ask_for_registers(&leader, INTR_REGS, mask | REG(PPC_NIP));
	sampler = sampler_open(&leader, hold_registers);
	if (passenger) {
		struct probe joining = *passenger;

		joining.group = sampler.fd;
		joining.attr.disabled = 0;
		member = probe_open(&joining);
	}
	while (member >= 0 && !found && sampler_next(&sampler, sample))
		found = is_inside_hold(sample->regs[PPC_NIP]);
	sample->has_throttled = sampler.ring->is_throttled;
	if (member >= 0 && !found)
		end_for_lack_of_samples(&leader);
	if (passenger)
		probe_close(member);
	sampler_close(&sampler);
	return found;
}
