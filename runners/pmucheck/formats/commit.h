/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCHECK_COMMIT_H
#define PMUCHECK_COMMIT_H

/* What this program was built from; "" if that is unknown. The Makefile writes it. */
extern const char pmucheck_commit[];

#endif
