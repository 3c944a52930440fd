/* The traits of instructions, where a few bits of the encoding tell them. */
#include "arch/traits.h"

/* The first row that matches decides. A table ends with a row that matches all. */
struct encoding {
	uint32_t mask, value;
	unsigned traits;
};

static unsigned look_up(const struct encoding *table, struct pp_bytes code, unsigned size,
			bool big_endian)
{
	uint32_t word;

	if (!pp_code_word(code, 0, size, big_endian, &word))
		return 0;
	while ((word & table->mask) != table->value)
		table++;
	return table->traits;
}

unsigned pp_aarch64_traits(struct pp_bytes code)
{
	static const struct encoding table[] = {
		{ 0xffffffff, 0xd503201f, PP_TRAIT_NOP },
		{ 0x1fe00800, 0x1a800000, PP_TRAIT_SELECT }, /* csel, csinc, csinv, csneg */
		{ 0x1fe00000, 0x1a400000, PP_TRAIT_SELECT }, /* ccmp, ccmn */
		{ 0x9e000000, 0x0e000000, PP_TRAIT_VECTOR }, /* Advanced SIMD */
		{ 0x1e000000, 0x04000000, PP_TRAIT_VECTOR }, /* SVE */
		{ 0x0a0003e0, 0x080003e0, 0 },		     /* at the stack pointer */
		{ 0x3ec00000, 0x3c800000, PP_TRAIT_VECTOR | PP_TRAIT_STORE }, /* str q */
		{ 0xfe400000, 0xac000000, PP_TRAIT_VECTOR | PP_TRAIT_STORE }, /* stp q */
		{ 0x3ac00000, 0x38000000, PP_TRAIT_STORE },
		{ 0x3a400000, 0x28000000, PP_TRAIT_STORE }, /* stp */
		{ 0 },
	};

	return look_up(table, code, 4, false);
}

unsigned pp_arm_traits(struct pp_bytes code)
{
	static const struct encoding table[] = {
		{ 0xffffffff, 0xe320f000, PP_TRAIT_NOP },
		{ 0xfe000000, 0xf2000000, PP_TRAIT_VECTOR },
		{ 0xff100000, 0xf4000000, PP_TRAIT_VECTOR },
		{ 0xf00f0000, 0xe00d0000, 0 }, /* at the stack pointer */
		{ 0xfc100000, 0xe4000000, PP_TRAIT_STORE },
		{ 0xfe1000b0, 0xe00000b0, PP_TRAIT_STORE }, /* strh, strd */
		{ 0xe0000000, 0xe0000000, 0 },
		{ 0x0f000000, 0x0a000000, 0 }, /* a branch */
		{ 0, 0, PP_TRAIT_SELECT },     /* anything else with a condition */
	};

	return look_up(table, code, 4, false);
}

static const struct encoding ppc64[] = {
	{ 0xffffffff, 0x60000000, PP_TRAIT_NOP },
	{ 0xffffffff, 0x60420000, PP_TRAIT_NOP },    /* the one that ends a dispatch group */
	{ 0xfc00003e, 0x7c00001e, PP_TRAIT_SELECT }, /* isel */
	{ 0xfc000030, 0x10000030, 0 },		     /* maddld and the like */
	{ 0xfc000000, 0x10000000, PP_TRAIT_VECTOR },
	{ 0xfc0007fe, 0x7c000798, PP_TRAIT_VECTOR | PP_TRAIT_STORE }, /* stxvd2x */
	{ 0x001f0000, 0x00010000, 0 },				      /* at the stack pointer */
	{ 0xd0000000, 0x90000000, PP_TRAIT_STORE },		      /* stw, stb, sth */
	{ 0xfc000000, 0xf8000000, PP_TRAIT_STORE },		      /* std */
	{ 0xfc00053e, 0x7c00012e, PP_TRAIT_STORE },		      /* stwx, stbx, sthx */
	{ 0xfc0007be, 0x7c00012a, PP_TRAIT_STORE },		      /* stdx */
	{ 0 },
};

unsigned pp_ppc64le_traits(struct pp_bytes code)
{
	return look_up(ppc64, code, 4, false);
}

unsigned pp_ppc64_traits(struct pp_bytes code)
{
	return look_up(ppc64, code, 4, true);
}

unsigned pp_riscv64_traits(struct pp_bytes code)
{
	static const struct encoding compressed[] = {
		{ 0xffff, 0x0001, PP_TRAIT_NOP },
		{ 0xc003, 0xc000, PP_TRAIT_STORE },
		{ 0 },
	};
	static const struct encoding full[] = {
		{ 0xffffffff, 0x00000013, PP_TRAIT_NOP },
		{ 0xfe00507f, 0x0e005033, PP_TRAIT_SELECT }, /* czero */
		{ 0x0000007f, 0x00000057, PP_TRAIT_VECTOR },
		{ 0x000f807f, 0x00010023, 0 }, /* at the stack pointer */
		{ 0x0000007f, 0x00000023, PP_TRAIT_STORE },
		{ 0 },
	};

	return code.size == 2 ? look_up(compressed, code, 2, false) : look_up(full, code, 4, false);
}

/* An opcode of six bytes has its second half at the end. */
static unsigned s390x_long_traits(const uint8_t *bytes)
{
	bool is_on_stack = bytes[2] >> 4 == 15;

	if (bytes[0] == 0xe7)
		return PP_TRAIT_VECTOR;
	switch (bytes[0] << 8 | bytes[5]) {
	case 0xebe2: /* locg */
	case 0xebf2: /* loc */
	case 0xebe3: /* stocg */
	case 0xebf3: /* stoc */
	case 0xec42: /* lochi */
	case 0xec46: /* locghi */
		return PP_TRAIT_SELECT;
	case 0xe324: /* stg */
	case 0xe350: /* sty */
	case 0xe370: /* sthy */
	case 0xe372: /* stcy */
		return is_on_stack ? 0 : PP_TRAIT_STORE;
	default:
		/* mvhi and the like, and mvc */
		return (bytes[0] == 0xe5 || bytes[0] == 0xd2) && !is_on_stack ? PP_TRAIT_STORE : 0;
	}
}

unsigned pp_s390x_traits(struct pp_bytes code)
{
	static const struct encoding two_bytes[] = {
		{ 0xfff0, 0x0700, PP_TRAIT_NOP },
		{ 0 },
	};
	static const struct encoding four_bytes[] = {
		{ 0xfff00000, 0x47000000, PP_TRAIT_NOP },
		{ 0xffef0000, 0xb9e20000, PP_TRAIT_SELECT }, /* locgr, locr */
		{ 0x0000f000, 0x0000f000, 0 },		     /* at the stack pointer */
		{ 0xfd000000, 0x40000000, PP_TRAIT_STORE },  /* sth, stc */
		{ 0xff000000, 0x50000000, PP_TRAIT_STORE },  /* st */
		{ 0xff000000, 0x92000000, PP_TRAIT_STORE },  /* mvi */
		{ 0 },
	};

	if (code.size == 6)
		return s390x_long_traits(code.data);
	return code.size == 2 ? look_up(two_bytes, code, 2, true)
			      : look_up(four_bytes, code, 4, true);
}
