/*
 * The reader for untrusted bytes, in the target's byte order. A read past the end gives zero and
 * sets `overrun` permanently, so one check covers a series of reads.
 */
#ifndef PP_READER_H
#define PP_READER_H

#include <endian.h>

#include "base/base.h"

struct pp_bytes {
	const uint8_t *data;
	size_t size;
};

/* Trims a string table so that it ends in a NUL. */
static inline struct pp_bytes pp_whole_strings(struct pp_bytes table)
{
	while (table.size && table.data[table.size - 1])
		table.size--;
	return table;
}

struct pp_reader {
	const uint8_t *at, *end;
	bool big_endian;
	bool overrun;
};

static inline struct pp_reader pp_reader_of(struct pp_bytes bytes, bool big_endian)
{
	return (struct pp_reader){ .at = bytes.data,
				   .end = bytes.data ? bytes.data + bytes.size : NULL,
				   .big_endian = big_endian };
}

static inline size_t pp_reader_left(const struct pp_reader *reader)
{
	return (size_t)(reader->end - reader->at);
}

/* Steps over `size` bytes and returns them, or NULL. */
static inline const uint8_t *pp_read_bytes(struct pp_reader *reader, uint64_t size)
{
	const uint8_t *start = reader->at;

	if (!start || size > pp_reader_left(reader)) {
		reader->at = reader->end;
		reader->overrun = true;
		return NULL;
	}
	reader->at += size;
	return start;
}

/* An unsigned number of 1 to 8 bytes. */
static inline uint64_t pp_read_uint(struct pp_reader *reader, unsigned size)
{
	const uint8_t *bytes = pp_read_bytes(reader, size);
	uint64_t value = 0;

	/* Fast paths: compilers do not turn the loop below into a single load. */
	if (bytes && size == 4) {
		uint32_t word;

		memcpy(&word, bytes, sizeof(word));
		return reader->big_endian ? be32toh(word) : le32toh(word);
	}
	if (bytes && size == 8) {
		memcpy(&value, bytes, sizeof(value));
		return reader->big_endian ? be64toh(value) : le64toh(value);
	}
	for (unsigned i = 0; bytes && i < size; i++)
		value = value << 8 | bytes[reader->big_endian ? i : size - 1 - i];
	return value;
}

static inline uint64_t pp_read_uleb(struct pp_reader *reader)
{
	uint64_t value = 0, byte;
	unsigned shift = 0;

	do {
		byte = pp_read_uint(reader, 1);
		if (shift < 64) {
			value |= (byte & 0x7f) << shift;
			shift += 7;
		}
	} while (byte & 0x80);
	return value;
}

/* A NUL-terminated string, or "" when the terminator is missing. */
static inline const char *pp_read_string(struct pp_reader *reader)
{
	size_t length = reader->at ? strnlen((const char *)reader->at, pp_reader_left(reader)) : 0;
	const uint8_t *text = pp_read_bytes(reader, length + 1);

	return text ? (const char *)text : "";
}

#endif
