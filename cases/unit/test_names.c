/* How typed names match those of C, C++, Rust and Go, and what compilers' suffixes mean. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/names.h"

struct pair {
	const char *pattern, *name;
	bool matches;
};

static void check_pairs(bool (*matcher)(const char *, const char *), const struct pair *pairs,
			size_t count)
{
	for (const struct pair *pair = pairs; pair < pairs + count; pair++)
		if (matcher(pair->pattern, pair->name) != pair->matches)
			fail_msg("'%s' should%s pick '%s'", pair->pattern,
				 pair->matches ? "" : " not", pair->name);
}

static void test_names(void **state)
{
	static const struct pair pairs[] = {
		{ "f", "ff", false },
		{ "vfs_[!r]*", "vfs_write", true },
		{ "vfs_[!r]*", "vfs_read", false },
		{ "::f", "f", true },
		{ "::f", "a::f()", false },
		{ "::f", "(anonymous namespace)::f()", true },
		{ "a::f", "a::(anonymous namespace)::f(int)", true },
		{ "b::f", "a::b::f(int)", true },
		{ "b::f", "a::bb::f(int)", false },
		{ "f", "f(int)::{lambda()#1}::operator()() const", false },
		{ "operator()", "f(int)::{lambda()#1}::operator()() const", true },
		{ "f(void)", "f()", true },
		{ "f(char *)", "f(char*)", true },
		{ "f(char*)", "f(char*, int)", false },
		{ "f(int)", "f", false },
		{ "A::get()", "A::get() const", true },
		{ "A::get() const", "A::get()", false },
		{ "f", "f[abi:cxx11](int) [clone .isra.0]", true },
		{ "vector::at", "std::vector<int, std::allocator<int> >::at(unsigned long)", true },
		{ "A<B<int>>::f", "A<B<int> >::f()", true },
		{ "A<long>::f", "A<int>::f()", false },
		{ "g", "f<a::g>(a::g)", false },
		{ "A", "A::~A()", false },
		{ "operator*", "A::operator*()", true },
		{ "operator*", "A::operator*=(int)", false },
		{ "operator*", "operator_table", false },
		{ "operator<", "operator<<(A&, int)", false },
		{ "operator<<", "operator<< <char>(A&, char)", true },
		{ "operator new", "operator new[](unsigned long)", false },
		{ "A::operator b::C", "A::operator b::C() const", true },
		{ "f", "non-virtual thunk to A::f()", false },
		{ "a::*", "a::B::f(int)", true },
		{ "pr*", "shop::price(int)", true },
		{ "*int*", "f(int)", false },
		{ "shop::price", "orders::shop::price::h0123456789abcdef", true },
		{ "fmt", "<a::B as core::fmt::Debug>::fmt", true },
		{ "B::fmt", "<a::B<u8> as core::fmt::Debug>::fmt", true },
		{ "Debug::fmt", "<a::B as core::fmt::Debug>::fmt", false },
		{ "a::B::new", "<a::B>::new", true },
		{ "call", "a::call::<fn() -> u8>", true },
		{ "main.(*T).Run", "main.(*T).Run", true },
		{ "main.(*T).Run", "main.(*BigT).Run", false },
		{ "main.(*T).*", "main.(*T).Run", true },
		{ "main.Max", "main.Max[go.shape.int_0]", true },
		{ "main.Max", "main.Max[...].func1", false },
		{ "f(((", "f<<<", false },
	};

	(void)state;
	check_pairs(pp_name_matches, pairs, PP_COUNT(pairs));
}

static void test_paths(void **state)
{
	static const struct pair pairs[] = {
		{ "read.c", "fs/read.c", true },
		{ "read.c", "fs/thread.c", false },
		{ "./fs/read.c", "/src/fs/read.c", true },
		{ "/fs/read.c", "/src/fs/read.c", false },
		{ "fs/*.c", "/src/fs/read.c", true },
		{ "src/x.h", "/src/fs/..//./x.h", true },
		{ "../x.h", "a/../../x.h", true },
	};

	(void)state;
	check_pairs(pp_path_matches, pairs, PP_COUNT(pairs));
}

static void test_spellings_of_one_path(void **state)
{
	static const struct pair pairs[] = {
		{ "./lib/x.h", "lib/x.h", true },
		{ "a/../lib//x.h", "lib/x.h", true },
		{ "../lib/x.h", "lib/x.h", false },
		{ "/glib/x.h", "lib/x.h", false },
		{ "a/x.h", "b/x.h", false },
		{ "/build/./x.c", "./x.c", true },
		{ "../src/x.c", "/top/build/../src/x.c", true },
		{ "/a/lib/x.h", "/lib/x.h", false },
	};

	(void)state;
	check_pairs(pp_same_path, pairs, PP_COUNT(pairs));
}

static void test_globs(void **state)
{
	static const char *const globs[] = { "*", "a?", "[ab]c", "a::*(int)", "main.(*T).*" };
	static const char *const plain[] = { "A::operator*",   "operator[]", "operator new[]",
					     "f(char*)",       "f<char*>",   "main.(*T).Run",
					     "f[abi:cxx11]()", "main.F[...]" };

	(void)state;
	for (size_t i = 0; i < PP_COUNT(globs); i++)
		assert_true(pp_is_glob(globs[i]));
	for (size_t i = 0; i < PP_COUNT(plain); i++)
		assert_false(pp_is_glob(plain[i]));
}

/* A keyword that the mangled name lacks would lose the function. */
static void test_demangling_and_keywords(void **state)
{
	static const struct {
		const char *mangled, *demangled, *keyword;
	} names[] = {
		{ "_ZN4shop5weighIcEEvT_i", "shop::weigh<char>(char, int)", "weigh" },
		{ "_ZN4CartD2Ev", "Cart::~Cart()", "Cart" },
		{ "_ZNK4CartcvPKwEv", "Cart::operator wchar_t const*() const", "Cart" },
		{ "_ZNSaIcEC1Ev", "std::allocator<char>::allocator()", "" },
		{ "_Znwm", "operator new(unsigned long)", "" },
		{ "_ZN6orders5price17h0123456789abcdefE", "orders::price", "price" },
		{ "_RNvCs1234_6orders5price", "orders::price", "price" },
	};
	char keyword[32];

	(void)state;
	for (size_t i = 0; i < PP_COUNT(names); i++) {
		char *demangled = pp_demangle(names[i].mangled, true);

		assert_string_equal(demangled, names[i].demangled);
		pp_name_keyword(demangled, keyword, sizeof(keyword));
		assert_string_equal(keyword, names[i].keyword);
		free(demangled);
	}
	assert_null(pp_demangle("i", true));
}

static void test_roles(void **state)
{
	static const struct {
		const char *name, *base;
		enum pp_symbol_role role;
	} names[] = {
		{ "f", "f", PP_ROLE_PLAIN },
		{ "f.llvm.123", "f", PP_ROLE_RENAMED },
		{ "f.constprop.0.isra.0", "f", PP_ROLE_CLONE },
		{ "f.part.0.isra.0", "f", PP_ROLE_PART },
		{ "f.isra.0.cold", "f", PP_ROLE_COLD },
		{ "f.avx2.cold.1", "f.avx2", PP_ROLE_COLD },
		{ "main.partition", "main.partition", PP_ROLE_PLAIN },
		{ "main.cold.Run", "main.cold.Run", PP_ROLE_PLAIN },
	};
	size_t length;

	(void)state;
	for (size_t i = 0; i < PP_COUNT(names); i++) {
		assert_int_equal(pp_symbol_role(names[i].name, &length), names[i].role);
		assert_int_equal(length, strlen(names[i].base));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_names), cmocka_unit_test(test_paths),
		cmocka_unit_test(test_globs), cmocka_unit_test(test_demangling_and_keywords),
		cmocka_unit_test(test_roles), cmocka_unit_test(test_spellings_of_one_path),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
