/* SPDX-License-Identifier: GPL-2.0 */
/* A sampling event with its ring, for rules that judge many samples of some work. */
#ifndef PMUCHECK_SAMPLER_H
#define PMUCHECK_SAMPLER_H

#include "await.h"

struct sampler {
	struct probe probe;
	int fd;
	struct ring *ring;
	struct wait wait;
	void (*work)(void);
};

/* Opens and starts @probe, which the rule builds on: see open_control(). */
struct sampler start_sampler(const struct probe *probe, void (*work)(void));
/* Works until there is another sample. Returns false once the sampler's time is used up. */
bool next_sample(struct sampler *sampler, struct sample *sample);
void stop_sampler(struct sampler *sampler);

/* For a rule's .applies: on this machine, the top bit tells a kernel address. */
bool has_high_kernel(const struct pmu *pmu);
/* Ends the rule if a sample of @probe, which excludes the kernel, gives away an address there. */
void require_no_kernel_address(struct probe probe, const char *what);

#define start_sampler(...) FROM_HERE(start_sampler(__VA_ARGS__))

#endif
