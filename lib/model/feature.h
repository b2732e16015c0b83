/* SPDX-License-Identifier: GPL-2.0 */
/* Kernel releases. */
#ifndef PMUCHECK_FEATURE_H
#define PMUCHECK_FEATURE_H

#define RELEASE(major, minor) ((major)*1000 + (minor))

#endif
