/* SPDX-License-Identifier: GPL-2.0 */
/* Names for CPU identification numbers. Each returns NULL for a number that it does not know. */
#ifndef PMUCHECK_CPU_NAMES_H
#define PMUCHECK_CPU_NAMES_H

#include "base/util.h"

const char *arm_core_name(unsigned long implementer, unsigned long part);
const char *intel_model_name(int family_6_model, bool *is_hybrid);
const char *s390_machine_name(unsigned long type);

#endif
