/* The grammar of specs, line ranges, filters and lazy patterns. */
#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "spec/filter.h"
#include "spec/spec.h"

static const char *const function_names[] = {
	"f",
	"f.isra.0",
	"vfs_[!r]*",
	"f@@V2",
	"f@V1",
	"memcpy@GLIBC_2.2.5",
	"a::b",
	"::f",
	"f(int, char*)",
	"A::get() const",
	"A::get() const &&",
	"A::~A()",
	"f[abi:cxx11](int)",
	"f(int) [clone .isra.0]",
	"(anonymous namespace)::f(int)",
	"unsigned long twice<unsigned long>(unsigned long)",
	"std::vector<int, std::allocator<int> >::push_back",
	"non-virtual thunk to A::f()",
	"main::{lambda(int)#1}::operator()(int) const",
	"A::operator+",
	"A::operator++",
	"A::operator%",
	"A::operator/",
	"A::operator=",
	"A::operator==(A const&) const",
	"A::operator->",
	"A::operator[]",
	"A::operator int",
	"A::operator unsigned long() const",
	"operator<<",
	"operator< <int>(A<int>, A<int>)",
	"operator new[]",
	"operator delete(void*)",
	"operator\"\" _km",
	"<[u8; 4] as core::fmt::Debug>::fmt",
	"core::ptr::drop_in_place<fn() -> Box<dyn A+B>>",
	"app::run::{{closure}}",
	"main.work",
	"main.(*T).Method",
	"gopkg.in/yaml%2ev2.Marshal",
	"caf\xc3\xa9",
};

static struct pp_spec *parse(const char *text)
{
	struct pp_spec *spec = NULL;
	struct pp_error err;

	if (pp_spec_parse(text, &spec, &err))
		fail_msg("%s", err.message);
	return spec;
}

static void assert_same_text(const char *a, const char *b)
{
	assert_string_equal(a ? a : "(none)", b ? b : "(none)");
}

static void assert_same_point(const struct pp_point *a, const struct pp_point *b)
{
	assert_same_text(a->module, b->module);
	assert_same_text(a->function, b->function);
	assert_same_text(a->file, b->file);
	assert_same_text(a->pattern, b->pattern);
	assert_same_text(a->provider, b->provider);
	assert_same_text(a->marker, b->marker);
	assert_int_equal(a->kind, b->kind);
	assert_int_equal(a->is_return, b->is_return);
	assert_int_equal(a->offset, b->offset);
	assert_int_equal(a->address, b->address);
	assert_int_equal(a->line, b->line);
}

static void test_points(void **state)
{
	static const struct {
		const char *text;
		struct pp_point point;
	} rows[] = {
		{ " \tf\r\n", { .function = "f" } },
		{ "f:0", { .function = "f" } },
		{ "f+0", { PP_POINT_OFFSET, .function = "f" } },
		{ "f+0x10", { PP_POINT_OFFSET, .function = "f", .offset = 16 } },
		{ "f.isra.0:010", { PP_POINT_LINE, .function = "f.isra.0", .line = 8 } },
		{ "f@a/b.c:3", { PP_POINT_LINE, .function = "f", .file = "a/b.c", .line = 3 } },
		{ "f:3@b.c", { PP_POINT_LINE, .function = "f", .file = "b.c", .line = 3 } },
		{ "f%return@b.c", { .is_return = true, .function = "f", .file = "b.c" } },
		{ "f@@V2@b.c", { .function = "f@@V2", .file = "b.c" } },
		{ "f\\@GLIBC_2.2.5", { .function = "f@GLIBC_2.2.5" } },
		{ "b.c:12", { PP_POINT_LINE, .file = "b.c", .line = 12 } },
		{ "c++/12/vector:9", { PP_POINT_LINE, .file = "c++/12/vector", .line = 9 } },
		{ "@b.f:12", { PP_POINT_LINE, .file = "b.f", .line = 12 } },
		{ "main\\.c:2", { PP_POINT_LINE, .function = "main.c", .line = 2 } },
		{ "b.c;x=a+1;", { PP_POINT_PATTERN, .file = "b.c", .pattern = "x=a+1;" } },
		{ "f;*g(*", { PP_POINT_PATTERN, .function = "f", .pattern = "*g(*" } },
		{ "snd-pcm:f+4",
		  { PP_POINT_OFFSET, .module = "snd-pcm", .function = "f", .offset = 4 } },
		{ "\"sum\":3", { PP_POINT_LINE, .function = "sum", .line = 3 } },
		{ "'a:b c=d+1'@\"x y\"", { .function = "a:b c=d+1", .file = "x y" } },
		{ "f@'V1'", { .function = "f", .file = "V1" } },
		{ "\"f@@V2\"%return", { .is_return = true, .function = "f@@V2" } },
		{ "'a@b:1.c':7", { PP_POINT_LINE, .file = "a@b:1.c", .line = 7 } },
		{ "m:'it\\'s \"\\x'", { .module = "m", .function = "it's \"\\x" } },
		{ "bob's/al's.c:7", { PP_POINT_LINE, .file = "bob's/al's.c", .line = 7 } },
		{ "f<'a, 'b>", { .function = "f<'a, 'b>" } },
		{ "0xff00%return", { PP_POINT_ADDRESS, true, .address = 0xff00 } },
		{ "%tick", { PP_POINT_USDT, .marker = "tick" } },
		{ "%sdt_app:tick", { PP_POINT_USDT, .provider = "app", .marker = "tick" } },
		{ "sdt_app:*", { PP_POINT_USDT, .provider = "app", .marker = "*" } },
		{ "sdt_init:2", { PP_POINT_LINE, .function = "sdt_init", .line = 2 } },
		{ "operator%return", { .is_return = true, .function = "operator" } },
	};

	(void)state;
	for (size_t i = 0; i < PP_COUNT(rows); i++) {
		struct pp_spec *spec = parse(rows[i].text);

		assert_same_point(&spec->point, &rows[i].point);
		assert_int_equal(spec->arguments.count, 0);
		assert_null(spec->event);
		pp_spec_free(spec);
	}
}

static void test_names_are_taken_as_typed(void **state)
{
	static const char *const positions[] = { "", "+4", ":3", "%return", "@a.c", ";x*" };

	(void)state;
	for (size_t i = 0; i < PP_COUNT(function_names); i++) {
		for (size_t j = 0; j < 2 * PP_COUNT(positions); j++) {
			char text[256];

			snprintf(text, sizeof(text), "%s%s%s a->b n=+0(%%di)",
				 j % 2 ? "g-1:e=" : "", function_names[i], positions[j / 2]);

			struct pp_spec *spec = parse(text);

			assert_same_text(spec->point.function, function_names[i]);
			assert_same_text(spec->group, j % 2 ? "g-1" : NULL);
			assert_same_text(spec->event, j % 2 ? "e" : NULL);
			assert_int_equal(spec->arguments.count, 2);
			pp_spec_free(spec);
		}
	}
}

static void test_arguments(void **state)
{
	struct pp_spec *spec = parse("f n=ns::p->m[-2].x:u16@user $retval->a $params $vars "
				     "+8(%di):b3@4/32 \\\"a=b\" s@user:string t:x[4] @user");
	const struct pp_argument *a = spec->arguments.items;

	(void)state;
	assert_int_equal(spec->arguments.count, 9);
	assert_string_equal(a[0].name, "n");
	assert_string_equal(a[0].text, "ns::p->m[-2].x");
	assert_string_equal(a[0].variable, "ns::p");
	assert_int_equal(a[0].accessor_count, 3);
	assert_true(a[0].accessors[0].kind == PP_ACCESS_ARROW);
	assert_true(a[0].accessors[1].kind == PP_ACCESS_INDEX && a[0].accessors[1].index == -2);
	assert_true(a[0].accessors[2].kind == PP_ACCESS_DOT);
	assert_string_equal(a[0].accessors[2].member, "x");
	assert_true(a[0].cast.kind == PP_CAST_UNSIGNED && a[0].cast.size == 2 && a[0].user);
	assert_true(a[1].kind == PP_ARGUMENT_RETVAL && a[1].accessor_count == 1);
	assert_true(a[2].kind == PP_ARGUMENT_PARAMS && a[3].kind == PP_ARGUMENT_VARS);
	assert_string_equal(a[4].text, "+8(%di)");
	assert_true(a[4].kind == PP_ARGUMENT_RAW && a[4].cast.kind == PP_CAST_BITFIELD);
	assert_true(a[4].cast.bit_count == 3 && a[4].cast.bit_offset == 4 && a[4].cast.size == 4);
	assert_true(a[5].kind == PP_ARGUMENT_RAW && !a[5].name);
	assert_true(a[6].user && a[6].cast.kind == PP_CAST_STRING);
	assert_true(a[7].cast.kind == PP_CAST_HEX && !a[7].cast.size && a[7].cast.elements == 4);
	assert_true(a[8].kind == PP_ARGUMENT_RAW && !a[8].user);
	pp_spec_free(spec);
}

/* The text of each row has a '^' just before the character that is at fault. */
static void test_caret_marks_the_fault(void **state)
{
	static const char *const rows[] = {
		"^",
		"f:^",
		"f:^-1",
		"f+^",
		"f+^4x",
		"f:3^+4",
		"f+4^%return",
		"f^%ret",
		"f;^",
		"f@a.c^@b.c",
		"a.c^",
		"a.c:^0",
		"a.c:^x",
		"f^(int",
		"f^)",
		"^1e=f",
		"g^.h:e=f",
		"g:e^-h=f",
		"^\"f:3",
		"f@^'a.c\\'",
		"^''",
		"^=f",
		"e=^",
		"0x10^+4",
		"%m^+4",
		"f a->^",
		"f a^-b",
		"f a[i^",
		"f a[1^",
		"f a:^int",
		"f a:u^12",
		"f a:b^9@0/8",
		"f a:u8[^65]",
		"f a:u8[^0]",
		"f *^",
		"f (a +^)",
		"f (a ^= 1)",
		"f a if ^",
		"f a if b ^c",
		"f (^1.5)",
		"f container_of(p, struct s^)",
		"f a if s == ^\"x",
		"f a:be^",
		"f a^,b",
		"f a^.b=c",
		"f n=^",
		"f ^n=$params",
		"f ^\x1b",
		"f:^99999999999",
		"f^\\",
	};

	(void)state;
	for (size_t i = 0; i < PP_COUNT(rows); i++) {
		int column = (int)strcspn(rows[i], "^");
		struct pp_spec *spec;
		struct pp_error err;
		char text[64], caret[64];

		snprintf(text, sizeof(text), "%.*s%s", column, rows[i], rows[i] + column + 1);
		snprintf(caret, sizeof(caret), "\n%*s^", column, "");
		if (!pp_spec_parse(text, &spec, &err))
			fail_msg("'%s' was accepted", text);
		assert_int_equal(err.reason, PP_BAD_SPEC);
		if (strcmp(strrchr(err.message, '\n'), caret))
			fail_msg("wanted %s, got %s", rows[i], err.message);
	}
}

static void test_limits(void **state)
{
	struct pp_text deep = { 0 }, wide = { 0 };
	struct pp_spec *spec;
	struct pp_error err;

	(void)state;
	pp_text_add(&deep, "f a");
	for (int i = 0; i < PP_MAX_ACCESSORS; i++)
		pp_text_add(&deep, "->next");
	pp_spec_free(parse(deep.chars));
	pp_text_add(&deep, "->next");
	assert_int_equal(pp_spec_parse(deep.chars, &spec, &err), -1);
	/* Only the text around the caret is shown. */
	assert_non_null(strstr(err.message, "\n...->next"));
	pp_text_add(&wide, "f%*s", PP_MAX_SPEC_LENGTH, "a");
	assert_int_equal(pp_spec_parse(wide.chars, &spec, &err), -1);
	assert_non_null(strstr(err.message, "65536"));
	pp_text_fini(&deep);
	pp_text_fini(&wide);
}

static size_t pick(uint64_t *seed, size_t count)
{
	*seed = *seed * 6364136223846793005u + 1442695040888963407u;
	return (size_t)(*seed >> 33) % count;
}

static void assert_survives_printing(const struct pp_spec *spec)
{
	struct pp_text printed = { 0 };
	struct pp_spec *again;

	pp_spec_print(spec, &printed);
	again = parse(printed.chars);
	assert_same_text(again->group, spec->group);
	assert_same_text(again->event, spec->event);
	assert_same_point(&again->point, &spec->point);
	assert_int_equal(again->arguments.count, spec->arguments.count);
	for (size_t i = 0; i < spec->arguments.count; i++) {
		const struct pp_argument *a = &again->arguments.items[i],
					 *b = &spec->arguments.items[i];

		assert_same_text(a->name, b->name);
		assert_same_text(a->text, b->text);
		assert_same_text(a->cast.text, b->cast.text);
		assert_true(a->kind == b->kind && a->user == b->user);
	}
	pp_spec_free(again);
	pp_text_fini(&printed);
}

/* Strings of the grammar's own tokens: each is refused with a caret, or prints and parses back. */
static void test_print_and_parse_agree(void **state)
{
	static const char *const tokens[] = {
		"'",	"\"",	   "f",	       "a",	 "m",	    "b.c",     "V1",	  " ", " ",
		" a",	":",	   ":3",       "+4",	 "@",	    "@@",      "::",	  "=", ";",
		"\\",	"*",	   "%",	       "(",	 ")",	    "<",       ">",	  "[", "]",
		"[1]",	".",	   "->",       "/",	 ":u8",	    "@user",   "0x10",	  "+", "7",
		"sdt_", "%return", "operator", " const", "$retval", "$params", "+0(%di)",
	};
	uint64_t seed = 1;
	unsigned accepted = 0;

	(void)state;
	for (int round = 0; round < 100000; round++) {
		struct pp_text text = { 0 };
		struct pp_spec *spec;
		struct pp_error err;

		for (size_t left = 1 + pick(&seed, 7); left; left--)
			pp_text_add(&text, "%s", tokens[pick(&seed, PP_COUNT(tokens))]);
		if (pp_spec_parse(text.chars, &spec, &err)) {
			assert_int_equal(err.message[strlen(err.message) - 1], '^');
		} else {
			assert_survives_printing(spec);
			pp_spec_free(spec);
			accepted++;
		}
		pp_text_fini(&text);
	}
	assert_true(accepted > 10000);
}

static void test_awkward_names_are_escaped(void **state)
{
	static const char *const rows[][2] = {
		{ "f(int, char*)", "f(int, char*)" },
		{ "go:buildid", "go\\:buildid" },
		{ "main.c", "main\\.c" },
		{ "vtable for A", "vtable\\ for\\ A" },
	};

	(void)state;
	for (size_t i = 0; i < PP_COUNT(rows); i++) {
		struct pp_text text = { 0 };

		pp_spec_print_function(rows[i][0], &text);
		assert_string_equal(text.chars, rows[i][1]);
		pp_text_fini(&text);
	}
}

static void test_line_ranges(void **state)
{
	static const struct {
		const char *text;
		struct pp_line_range range;
	} good[] = {
		{ "func", { "func", NULL, 0, INT_MAX } },
		{ "func:10", { "func", NULL, 10, INT_MAX } },
		{ "func:0-10", { "func", NULL, 0, 10 } },
		{ "func:2+10", { "func", NULL, 2, 11 } },
		{ "func@source.c", { "func", "source.c", 0, INT_MAX } },
		{ "func@source.c:1", { "func", "source.c", 1, INT_MAX } },
		{ "source.c", { NULL, "source.c", 0, INT_MAX } },
		{ "source.c:1+1", { NULL, "source.c", 1, 1 } },
		{ "source.c:1-10", { NULL, "source.c", 1, 10 } },
		{ "A::f(int, int):2", { "A::f(int, int)", NULL, 2, INT_MAX } },
	};
	static const char *const bad[] = { "",	       "func:foo", "func:1-foo", "func:1+foo",
					   "func;x=*", "func:5-4", "func:5+0",	 "func a" };
	struct pp_arena arena = { 0 };
	struct pp_line_range range;
	struct pp_error err;

	(void)state;
	for (size_t i = 0; i < PP_COUNT(good); i++) {
		assert_int_equal(pp_line_range_parse(good[i].text, &arena, &range, &err), 0);
		assert_same_text(range.function, good[i].range.function);
		assert_same_text(range.file, good[i].range.file);
		assert_int_equal(range.first, good[i].range.first);
		assert_int_equal(range.last, good[i].range.last);
	}
	for (size_t i = 0; i < PP_COUNT(bad); i++)
		assert_int_equal(pp_line_range_parse(bad[i], &arena, &range, &err), -1);
	pp_arena_fini(&arena);
}

static void test_filters(void **state)
{
	static const char *const names[] = { "ab", "ac", "b", "_a", "a|b" };
	/* One character for each of the names. */
	static const char *const good[][2] = {
		{ "*", "+++++" },	   { "a?", "++---" },	   { "!_*", "+++-+" },
		{ " a* & !*b ", "-+---" }, { "b|a*&*c", "-++--" }, { "(b|a*)&*c", "-+---" },
		{ "!(a*|b)", "---+-" },	   { "!!b", "--+--" },	   { "!a*&!b", "---+-" },
		{ "a[!b]", "-+---" },	   { "a\\|b", "----+" },
	};
	static const char *const bad[] = { "", "a&", "|a", "(a", "a)", "a!b", "()", "a&&b" };
	const struct pp_filter *filter;
	struct pp_arena arena = { 0 };
	struct pp_error err;

	(void)state;
	for (size_t i = 0; i < PP_COUNT(good); i++) {
		char seen[PP_COUNT(names) + 1] = "";

		assert_int_equal(pp_filter_parse(good[i][0], &arena, &filter, &err), 0);
		for (size_t j = 0; j < PP_COUNT(names); j++)
			seen[j] = pp_filter_matches(filter, names[j]) ? '+' : '-';
		assert_string_equal(seen, good[i][1]);
	}
	for (size_t i = 0; i < PP_COUNT(bad); i++)
		assert_int_equal(pp_filter_parse(bad[i], &arena, &filter, &err), -1);
	pp_arena_fini(&arena);
}

static void test_lazy_patterns(void **state)
{
	(void)state;
	assert_true(pp_lazy_match("rq=cpu_rq*", "\trq = cpu_rq(cpu);\r"));
	assert_true(pp_lazy_match("*a*ab;", "  a a a b ;"));
	assert_true(pp_lazy_match("x[0-9]=?;", "x7 = y;"));
	assert_true(pp_lazy_match("a\\[i]=\\*p;", "a[i] = *p;"));
	assert_true(pp_lazy_match("return\\ 0;", "return 0;"));
	assert_false(pp_lazy_match("x[!0-9]=*", "x7 = y;"));
	assert_false(pp_lazy_match("rq=", "rq = 1;"));
	assert_false(pp_lazy_match("*z*", "abc "));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_points),
		cmocka_unit_test(test_names_are_taken_as_typed),
		cmocka_unit_test(test_arguments),
		cmocka_unit_test(test_caret_marks_the_fault),
		cmocka_unit_test(test_limits),
		cmocka_unit_test(test_print_and_parse_agree),
		cmocka_unit_test(test_awkward_names_are_escaped),
		cmocka_unit_test(test_line_ranges),
		cmocka_unit_test(test_filters),
		cmocka_unit_test(test_lazy_patterns),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
