/* SPDX-License-Identifier: GPL-2.0 */
/* SHA-256, as FIPS 180-4 defines it. Ours, so that a build needs no further library. */
#ifndef PMUCHECK_SHA256_H
#define PMUCHECK_SHA256_H

#include "util.h"

struct digest {
	char hex[64 + 1]; /* as sha256sum prints it */
};

struct digest sha256(const char *data, size_t size);

#endif
