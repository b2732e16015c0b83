// SPDX-License-Identifier: GPL-2.0
#include "decode.h"

#include <string.h>

#define BTS_RECORD 24
#define PSB "\2\202\2\202\2\202\2\202\2\202\2\202\2\202\2\202"
#define LONGEST_PT_PACKET 16

static uint64_t little_endian(const uint8_t *bytes, size_t size)
{
	uint64_t value = 0;

	while (size--)
		value = value << 8 | bytes[size];
	return value;
}

static uint64_t sign_extended(uint64_t value, int bits)
{
	return (uint64_t)((int64_t)(value << (64 - bits)) >> (64 - bits));
}

/* A branch counts only if it goes to a spot's very start. */
static void sight(struct sightings *seen, uint64_t address, bool is_target)
{
	for (enum spot spot = 0; spot < NR_SPOTS; spot++)
		seen->of_spots[spot] +=
			address - spot_start(spot) < (is_target ? 1 : spot_size(spot));
	if (seen->report)
		seen->report(address);
}

static void note_if_kernels(struct sightings *seen, uint64_t address)
{
	if (address > INT64_MAX)
		seen->kernel_address = address;
}

/* Each record is a branch's start, its target and its flags. */
static size_t decode_bts(const uint8_t *bytes, size_t size, bool is_rough, struct sightings *seen)
{
	size_t done = 0;

	for (; done + BTS_RECORD <= size; done += is_rough ? sizeof(uint64_t) : BTS_RECORD) {
		uint64_t from = little_endian(bytes + done, sizeof(from));

		if (from && from <= INT64_MAX)
			sight(seen, little_endian(bytes + done + sizeof(from), sizeof(from)), true);
	}
	return done;
}

/* Those that begin with 2. The lengths are in Intel's manual, volume 3, "Trace Packets". */
static size_t long_pt_packet(uint8_t second)
{
	static const uint8_t lengths[256] = {
		[0x03] = 4,  /* CBR */[0x13] = 4,    /* CFE */[0x22] = 4, /* PWRE */
		[0x23] = 2,  /* PSBEND */[0x33] = 2, /* BEP */[0x43] = 8, /* PIP */
		[0x53] = 11, /* EVD */[0x62] = 2,    /* EXSTOP */[0x73] = 7, /* TMA */
		[0x82] = 16, /* PSB */[0x83] = 2,    /* TraceStop */[0xa2] = 7, /* PWRX */
		[0xa3] = 8,  /* TNT */[0xc2] = 10,   /* MWAIT */[0xc3] = 11, /* MNT */
		[0xc8] = 7,  /* VMCS */[0xe2] = 2,   /* EXSTOP */[0xf3] = 2, /* OVF */
	};

	return lengths[second];
}

enum pt_packet { PT_DISABLED = 0x01, PT_TARGET = 0x0d, PT_ENABLED = 0x11, PT_FLOW = 0x1d };

static bool has_ip(uint8_t first)
{
	enum pt_packet kind = first & 0x1f;

	return kind == PT_DISABLED || kind == PT_TARGET || kind == PT_ENABLED || kind == PT_FLOW;
}

/* 0 if there is no such packet. Those for cycles and PTWRITE are never asked for. */
static size_t pt_packet_size(const uint8_t *bytes, size_t left)
{
	static const uint8_t with_ip[] = { 1, 3, 5, 7, 7, 0, 9, 0 };

	if (*bytes == 0x02)
		return left > 1 ? long_pt_packet(bytes[1]) : LONGEST_PT_PACKET;
	if (!(*bytes & 1))
		return 1; /* padding, or TNT */
	if (has_ip(*bytes))
		return with_ip[*bytes >> 5];
	/* TSC; MTC and MODE. */
	return *bytes == 0x19 ? 8 : *bytes == 0x59 || *bytes == 0x99 ? 2 : 0;
}

/* It has only the low bytes, in which the address differs from the last. */
static uint64_t pt_address(const uint8_t *packet, size_t size, uint64_t last)
{
	uint64_t low = little_endian(packet + 1, size - 1);
	int bits = 8 * ((int)size - 1);

	if (*packet >> 5 == 3)
		return sign_extended(low, bits);
	return bits == 64 ? low : last >> bits << bits | low;
}

static size_t next_psb(const uint8_t *bytes, size_t size, size_t from)
{
	const uint8_t *found = memmem(bytes + from, size - from, PSB, strlen(PSB));

	return found ? (size_t)(found - bytes) : size;
}

static size_t decode_pt(const uint8_t *bytes, size_t size, bool is_rough, struct sightings *seen)
{
	size_t done = is_rough ? next_psb(bytes, size, 0) : 0;
	uint64_t address = 0, interrupted = 0;

	while (done < size) {
		const uint8_t *packet = bytes + done;
		size_t length = pt_packet_size(packet, size - done);
		enum pt_packet kind = *packet & 0x1f;

		if (length > size - done || (!length && !is_rough))
			break;
		done = length ? done + length : next_psb(bytes, size, done + 1);
		if (length && *packet == 0x02 && (packet[1] == 0x82 || packet[1] == 0xf3)) {
			seen->has_gaps |= packet[1] == 0xf3;
			address = 0;
		}
		if (length < 2 || !has_ip(*packet))
			continue;
		address = pt_address(packet, length, address);
		note_if_kernels(seen, address);
		/* A filter lets a call in by enabling the trace, and so does an interrupt's end. */
		if (kind == PT_TARGET || (kind == PT_ENABLED && address != interrupted))
			sight(seen, address, true);
		interrupted = kind == PT_FLOW ? address : 0;
	}
	return done;
}

/* As Linux's tools decode it: a header of one byte or two, which gives the payload's size. */
static size_t spe_packet_size(const uint8_t *bytes, size_t left)
{
	static const uint8_t kinds[][2] = { /* mask and value */
					    { 0xff, 0x71 }, { 0xcf, 0x42 }, { 0xcf, 0x43 },
					    { 0xfc, 0x64 }, { 0xfc, 0x48 }, { 0xf8, 0xb0 },
					    { 0xf8, 0x98 }
	};
	bool is_long = (*bytes & 0xfc) == 0x20;

	if (is_long && left < 2)
		return 2;
	if (*bytes <= 1 || (is_long && !bytes[1]))
		return 1; /* padding, or a record's end */
	for_each(kind, kinds, COUNT_OF(kinds))
		if ((bytes[is_long] & (*kind)[0]) == (*kind)[1])
			return 1 + is_long + (1U << (bytes[is_long] >> 4 & 3));
	return 0;
}

static size_t decode_spe(const uint8_t *bytes, size_t size, bool is_rough, struct sightings *seen)
{
	size_t done = 0;

	while (done < size) {
		size_t length = spe_packet_size(bytes + done, size - done);

		if (length > size - done || (!length && !is_rough))
			break;
		/* The instruction's address has 56 bits. */
		if (bytes[done] == 0xb0) {
			uint64_t address = sign_extended(little_endian(bytes + done + 1, 7), 56);

			note_if_kernels(seen, address);
			sight(seen, address, false);
		}
		done += length ?: 1;
	}
	return done;
}

const struct trace_format *trace_format_of(const char *pmu_name)
{
	static const struct trace_format formats[] = {
		{ "intel_pt", .has_every_call = true, .decode = decode_pt },
		{ "intel_bts", true, .overruns = true, .shows_kernel_entries = true, decode_bts },
		{ "arm_spe_*", .decode = decode_spe },
	};

	for_each(format, formats, COUNT_OF(formats))
		if (glob_matches(format->pmus, pmu_name))
			return format;
	return NULL;
}
