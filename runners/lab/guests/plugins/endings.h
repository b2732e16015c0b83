/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCHECK_LAB_ENDINGS_H
#define PMUCHECK_LAB_ENDINGS_H

#include "models.h"
#include "totals.h"

#define IS_BRANCH(ending) ((ending) >= CONDITIONAL_JUMP)

enum ending ending_of(const struct instruction *last, enum target target);

#endif
