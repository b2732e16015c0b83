/* SPDX-License-Identifier: GPL-2.0 */
/* What every model needs: the guest's RAM, and its instructions. */
#ifndef PMUCHECK_LAB_SUPPORT_H
#define PMUCHECK_LAB_SUPPORT_H

#include "qemu.h"

struct named_register {
	const char *name;
	void *handle;
	bool is_found;
};

/* Maps each of QEMU's memfd backends, which follow one another from the physical address @base. */
void map_guest_ram(uint64_t base);
void *guest_ram(uint64_t address);
uint32_t encoding_of(const struct instruction *instruction);
/* From a callback that READS_REGISTERS. The register has 64 bits. */
uint64_t read_register(struct named_register *wanted);
void *zeroed(size_t size);

#endif
