/* SPDX-License-Identifier: GPL-2.0 */
/* A capture holds what bears on PMUs, and nothing else about the machine or its users. */
#ifndef PMUCHECK_PRIVATE_H
#define PMUCHECK_PRIVATE_H

/* Drops the rest from the value of the file at @path, in place. Doing it twice changes nothing. */
void drop_private_parts(const char *path, char *value);

#endif
