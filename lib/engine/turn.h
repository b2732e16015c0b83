/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps a --disruptive run apart from every other run on the machine. */
#ifndef PMUCHECK_TURN_H
#define PMUCHECK_TURN_H

/* Before a live run reads the machine: waits for its turn, and keeps that until exit. */
void take_turn(void);

#endif
