/* SPDX-License-Identifier: GPL-2.0 */
/* What a machine is, judged without a look at its PMUs. */
#ifndef PMUCHECK_IDENTITY_H
#define PMUCHECK_IDENTITY_H

#include "capture.h"
#include "feature.h"

/* Our kernel module gives each CPU this file, for ID registers that user space cannot read. */
#define MODULE_CPU_FILE "pmucheck_pmceid"

enum arch { ARCH_UNKNOWN, ARCH_X86, ARCH_ARM, ARCH_ARM64, ARCH_POWERPC, ARCH_S390, ARCH_RISCV };

/* What a capture does not tell is zero or empty. */
struct identity {
	enum arch arch;
	char cpu[256];
	char board[128];
	char release[72];
	int version; /* its RELEASE(), or the one that the user assumes */
	const char *hypervisor;
	bool emulated;
	bool shows_metal; /* its CPU or firmware does; ask is_bare_metal() */
	bool cpu_has_pmu; /* every CPU of this model does */
	bool heterogeneous; /* of a family that has more than one kind of core */
	bool is_intel, is_amd;
	int family, model; /* of an x86 CPU */
	bool has_sve;
	bool lacks_sscofpmf; /* a RISC-V CPU's overflow interrupt */
	uint32_t pvr;
	char power_platform[32]; /* "pSeries", "PowerNV" */
};

void identity_read(struct identity *identity, const struct capture *capture);
/* Reads "6.12" and moves past it. Returns its RELEASE(), or 0. */
int scan_release(const char **cursor);
/* Whether it is Intel's family 6, and one of @models, which end with 0. */
bool is_intel_model(const struct identity *identity, const uint8_t *models);
const char *arch_name(enum arch arch);

#endif
