// SPDX-License-Identifier: GPL-2.0
/* What the last instruction of a block does. */
#include "endings.h"

#include <string.h>

#include "support.h"

#define LONGEST_X86_INSTRUCTION 15

static enum ending arm64_ending(uint32_t encoding)
{
	if ((encoding & 0xffe0001f) == 0xd4000001)
		return CALLS_KERNEL;
	/* B and BL; CBZ, CBNZ, TBZ and TBNZ; B.cond; those to a register. */
	if ((encoding & 0x7c000000) == 0x14000000 || (encoding & 0x7c000000) == 0x34000000 ||
	    (encoding & 0xff000000) == 0x54000000 || (encoding & 0xfe000000) == 0xd6000000)
		return CONDITIONAL_JUMP;
	return RUNS_ON;
}

static enum ending power_ending(uint32_t encoding)
{
	uint32_t opcode = encoding >> 26, extended = encoding >> 1 & 0x3ff;

	if (opcode == 17)
		return CALLS_KERNEL;
	/* bc; b; bclr, bcctr and bctar. */
	if (opcode == 16 || opcode == 18 ||
	    (opcode == 19 && (extended == 16 || extended == 528 || extended == 560)))
		return CONDITIONAL_JUMP;
	return RUNS_ON;
}

static enum ending x86_ending(const struct instruction *instruction)
{
	unsigned char bytes[LONGEST_X86_INSTRUCTION + 2] = { 0 }, *opcode = bytes;

	qemu_plugin_insn_data(instruction, bytes, LONGEST_X86_INSTRUCTION);
	while (*opcode >> 4 == 4 || (*opcode && strchr("\x2e\x3e\x66\x67\xf2\xf3", *opcode)))
		opcode++;
	/* SYSCALL; then Jcc with a long displacement. */
	if (opcode[0] == 0x0f && opcode[1] == 0x05)
		return CALLS_KERNEL;
	if (opcode[0] == 0x0f)
		return opcode[1] >> 4 == 8 ? CONDITIONAL_JUMP : RUNS_ON;
	if (opcode[0] == 0xff && (opcode[1] >> 3 & 7) == 2)
		return INDIRECT_CALL;
	if (opcode[0] == 0xff && (opcode[1] >> 3 & 7) == 4)
		return INDIRECT_JUMP;
	/* Jcc; LOOP. */
	if (*opcode >> 4 == 7 || *opcode >> 2 == 0xe0 >> 2)
		return CONDITIONAL_JUMP;
	if (*opcode == 0xc2 || *opcode == 0xc3)
		return NEAR_RETURN;
	if (*opcode == 0xe8)
		return DIRECT_CALL;
	return *opcode == 0xe9 || *opcode == 0xeb ? DIRECT_JUMP : RUNS_ON;
}

enum ending ending_of(const struct instruction *last, enum target target)
{
	if (target == X86)
		return x86_ending(last);
	return (target == POWER ? power_ending : arm64_ending)(encoding_of(last));
}
