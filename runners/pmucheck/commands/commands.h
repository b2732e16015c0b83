/* SPDX-License-Identifier: GPL-2.0 */
/* The runner's commands. Each takes its own name as argv[0], and returns the exit code. */
#ifndef PMUCHECK_COMMANDS_H
#define PMUCHECK_COMMANDS_H

int command_run(int argc, char **argv);
int command_bisect(int argc, char **argv);
int command_profile(int argc, char **argv);
int command_diff(int argc, char **argv);
int command_match(int argc, char **argv);
int command_report(int argc, char **argv);
int command_platform(int argc, char **argv);
int command_list(int argc, char **argv);
int command_explain(int argc, char **argv);
int command_repro(int argc, char **argv);
int command_snapshot(int argc, char **argv);

#endif
