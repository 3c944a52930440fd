#include "base/names.h"

#include <ctype.h>
#include <fnmatch.h>
#include <libiberty/demangle.h>
#include <limits.h>

enum {
	MAX_COMPONENTS = 64,
	LONGEST_GLOB_TEXT = 4096,
	RUST_HASH_LENGTH = 17,
};

struct span {
	const char *start, *end;
};

/* One step of a qualified name: base<arguments>(signature) qualifiers. */
struct component {
	struct span base, arguments, signature, qualifiers;
};

struct qualified_name {
	bool anchored; /* it starts with "::" */
	size_t count;
	struct component components[MAX_COMPONENTS];
};

static bool is_identifier_char(char c)
{
	return isalnum((uint8_t)c) || c == '_';
}

static size_t span_length(struct span span)
{
	return (size_t)(span.end - span.start);
}

static struct span span_of(const char *text)
{
	return (struct span){ text, text + strlen(text) };
}

/* White space does not count. */
static bool spans_equal(struct span a, struct span b)
{
	for (;; a.start++, b.start++) {
		while (a.start < a.end && *a.start == ' ')
			a.start++;
		while (b.start < b.end && *b.start == ' ')
			b.start++;
		if (a.start == a.end || b.start == b.end)
			return a.start == a.end && b.start == b.end;
		if (*a.start != *b.start)
			return false;
	}
}

/* Steps over the bracketed text that starts at `at`. */
static const char *skip_brackets(const char *at)
{
	unsigned depth = 0;

	do {
		if (strchr("(<[{", *at))
			depth++;
		else if (strchr(")>]}", *at) && !(*at == '>' && at[-1] == '-'))
			depth--;
		at++;
	} while (*at && depth);
	return at;
}

/* Steps over a C++ operator's name, whose punctuation is not syntax. Else returns `at`. */
static const char *skip_operator(const char *at)
{
	/* Longest first, so that "->*" is not taken for "->". */
	static const char *const symbols[] = { "->*", "<<=", ">>=", "<=>", "()", "[]", "->",
					       "<<",  ">>",  "++",  "--",  "&&", "||" };

	if (!pp_starts_with(at, "operator") || is_identifier_char(at[strlen("operator")]))
		return at;
	at += strlen("operator");
	at += strspn(at, " ");
	for (size_t i = 0; i < PP_COUNT(symbols); i++)
		if (pp_starts_with(at, symbols[i]))
			return at + strlen(symbols[i]);
	if (*at && strchr("+-*/%^&|~!=<>,", *at))
		return at + 1 + (at[1] == '=');
	/* new, delete, or a conversion to a type. */
	while (*at && *at != '(' && !pp_starts_with(at, "[abi:"))
		at = *at == '<' ? skip_brackets(at) : at + 1;
	return at;
}

/* Annotations that the demangler adds. */
static bool is_tag(const char *at)
{
	return pp_starts_with(at, "[abi:") || pp_starts_with(at, "[clone ");
}

static bool is_go_arguments(const char *at)
{
	return pp_starts_with(at, "[...]") || pp_starts_with(at, "[go.shape");
}

static bool is_go_receiver(const char *start, const char *at)
{
	return *at == '(' && at > start && at[-1] == '.';
}

static const char *skip_base(const char *start)
{
	const char *at = skip_operator(start);

	if (at != start)
		return at;
	/* "(anonymous namespace)", "{lambda()#1}" and Rust's "<T as Trait>". */
	if (*at && strchr("({<", *at))
		return skip_brackets(at);
	while (*at && *at != '<' && !pp_starts_with(at, "::") && !is_tag(at) &&
	       !is_go_arguments(at)) {
		if (*at == '(' && !is_go_receiver(start, at))
			break;
		at = *at == '(' ? skip_brackets(at) : at + 1;
	}
	return at;
}

static const char *skip_tags(const char *at)
{
	for (at += strspn(at, " "); is_tag(at); at += strspn(at, " "))
		at = skip_brackets(at);
	return at;
}

static const char *parse_component(const char *at, struct component *out)
{
	*out = (struct component){ .base = { at, skip_base(at) } };
	at = skip_tags(out->base.end);
	/* Rust writes f::<T>. */
	if (pp_starts_with(at, "::<") && !pp_starts_with(at, "::<impl "))
		at += strlen("::");
	if (*at == '<' || is_go_arguments(at)) {
		out->arguments = (struct span){ at, skip_brackets(at) };
		at = skip_tags(out->arguments.end);
	}
	if (*at == '(') {
		out->signature = (struct span){ at, skip_brackets(at) };
		at = out->signature.end;
		if (spans_equal(out->signature, span_of("(void)")))
			out->signature = span_of("()");
	}
	out->qualifiers.start = at += strspn(at, " ");
	while (*at && !pp_starts_with(at, "::") && !is_tag(at))
		at++;
	out->qualifiers.end = at;
	return skip_tags(at);
}

static bool is_rust_hash(struct span base)
{
	return span_length(base) == RUST_HASH_LENGTH && *base.start == 'h' &&
	       strspn(base.start + 1, "0123456789abcdef") == RUST_HASH_LENGTH - 1;
}

static bool parse_name(const char *at, struct qualified_name *out)
{
	out->anchored = pp_starts_with(at, "::");
	out->count = 0;
	do {
		if (out->count == MAX_COMPONENTS)
			return false;
		if (pp_starts_with(at, "::"))
			at += strlen("::");
		at = parse_component(at, &out->components[out->count++]);
	} while (*at);
	if (out->count > 1 && is_rust_hash(out->components[out->count - 1].base))
		out->count--;
	return true;
}

static bool base_is_glob(struct span base)
{
	if (skip_operator(base.start) != base.start)
		return false;
	for (const char *at = base.start; at < base.end;) {
		if (strchr("*?[", *at))
			return true;
		at = strchr("(<{", *at) ? skip_brackets(at) : at + 1;
	}
	return false;
}

static bool name_is_glob(const struct qualified_name *name)
{
	for (size_t i = 0; i < name->count; i++)
		if (base_is_glob(name->components[i].base))
			return true;
	return false;
}

bool pp_is_glob(const char *pattern)
{
	struct qualified_name name;

	return strpbrk(pattern, "*?[") && parse_name(pattern, &name) && name_is_glob(&name);
}

/* Joins the bases of `count` components with "::". */
static bool join_bases(const struct component *components, size_t count,
		       char out[static LONGEST_GLOB_TEXT])
{
	char *at = out;

	for (size_t i = 0; i < count; i++) {
		struct span base = components[i].base;

		if (span_length(base) + sizeof("::") > (size_t)(out + LONGEST_GLOB_TEXT - at))
			return false;
		at = mempcpy(i ? stpcpy(at, "::") : at, base.start, span_length(base));
	}
	*at = '\0';
	return true;
}

static bool bases_match_glob(const struct component *pattern, size_t pattern_count,
			     const struct component *name, size_t name_count)
{
	char glob[LONGEST_GLOB_TEXT], text[LONGEST_GLOB_TEXT];

	return join_bases(pattern, pattern_count, glob) && join_bases(name, name_count, text) &&
	       fnmatch(glob, text, 0) == 0;
}

static bool absent_or_equal(struct span pattern, struct span name)
{
	return !span_length(pattern) || spans_equal(pattern, name);
}

static bool details_match(const struct component *pattern, const struct component *name)
{
	/* Text after Go's type arguments continues the name, and is no mere qualifier. */
	bool rest_is_optional = span_length(name->signature) && !span_length(pattern->qualifiers);

	return absent_or_equal(pattern->arguments, name->arguments) &&
	       absent_or_equal(pattern->signature, name->signature) &&
	       (rest_is_optional || spans_equal(pattern->qualifiers, name->qualifiers));
}

static bool component_matches(const struct component *pattern, const struct component *name)
{
	return details_match(pattern, name) &&
	       (spans_equal(pattern->base, name->base) ||
		(base_is_glob(pattern->base) && bases_match_glob(pattern, 1, name, 1)));
}

static bool is_anonymous(const struct component *component)
{
	return pp_starts_with(component->base.start, "(anonymous namespace)");
}

/* "virtual thunk to A::f" is not A::f, and probing both would count a call twice. */
static bool is_compiler_made(const struct qualified_name *name)
{
	struct span base = name->components[0].base;

	return isalpha((uint8_t)*base.start) && (memmem(base.start, span_length(base), " to ", 4) ||
						 memmem(base.start, span_length(base), " for ", 5));
}

static bool tails_match(const struct qualified_name *pattern, const struct qualified_name *name)
{
	size_t left = name->count;

	for (size_t i = pattern->count; i--;) {
		const struct component *wanted = &pattern->components[i];

		while (left && is_anonymous(&name->components[left - 1]) && !is_anonymous(wanted))
			left--;
		if (!left || !component_matches(wanted, &name->components[--left]))
			return false;
	}
	while (left && is_anonymous(&name->components[left - 1]))
		left--;
	return !left || !(pattern->anchored || is_compiler_made(name));
}

/* Here a '*' may stand for several components. */
static bool whole_matches_glob(const struct qualified_name *pattern,
			       const struct qualified_name *name)
{
	for (size_t i = 0; i + 1 < pattern->count; i++)
		if (span_length(pattern->components[i].arguments))
			return false;
	return name_is_glob(pattern) &&
	       details_match(&pattern->components[pattern->count - 1],
			     &name->components[name->count - 1]) &&
	       bases_match_glob(pattern->components, pattern->count, name->components, name->count);
}

/* Rust's "<a::T as Trait>::f" and "<a::T>::f" also go by "a::T::f". */
static bool matches_by_self_type(const char *pattern, const char *name)
{
	const char *rest = skip_brackets(name), *end = name + 1;
	char plain[LONGEST_GLOB_TEXT];

	if (strlen(name) >= sizeof(plain) || !pp_starts_with(rest, "::"))
		return false;
	while (end < rest - 1 && !pp_starts_with(end, " as "))
		end = *end == '<' ? skip_brackets(end) : end + 1;
	if (end >= rest)
		return false;
	memcpy(mempcpy(plain, name + 1, (size_t)(end - name - 1)), rest, strlen(rest) + 1);
	return *plain != '<' && pp_name_matches(pattern, plain);
}

bool pp_name_matches(const char *pattern, const char *name)
{
	struct qualified_name wanted, found;

	if (strcmp(pattern, name) == 0)
		return true;
	if (!strpbrk(name, ":<([ ") && !strpbrk(pattern, ":<( ") && !strstr(pattern, "operator"))
		return strpbrk(pattern, "*?[") && fnmatch(pattern, name, 0) == 0;
	if (spans_equal(span_of(pattern), span_of(name)) ||
	    (*name == '<' && matches_by_self_type(pattern, name)))
		return true;
	return parse_name(pattern, &wanted) && parse_name(name, &found) &&
	       (tails_match(&wanted, &found) || whole_matches_glob(&wanted, &found));
}

static bool is_demangler_word(const char *word, size_t length)
{
	/* What demangled names hold and mangled ones abbreviate. */
	static const char words[] =
		"std allocator basic_string basic_istream basic_ostream basic_iostream operator "
		"new delete anonymous namespace lambda unnamed type closure shim non virtual "
		"covariant return thunk to transaction clone for TLS init wrapper function "
		"unsigned char short int long float double bool void const";

	return memmem(words, sizeof(words), word, length) || isdigit((uint8_t)*word);
}

/* Leaves `out` alone if there is none. */
static void copy_keyword(struct span base, char *out, size_t size)
{
	size_t best = 0;

	if (skip_operator(base.start) != base.start)
		return;
	for (const char *at = base.start; at < base.end;) {
		size_t length = 0;

		while (is_identifier_char(at[length]))
			length++;
		if (length > best && length < size && !is_demangler_word(at, length)) {
			*(char *)mempcpy(out, at, length) = '\0';
			best = length;
		}
		if (length)
			at += length;
		else
			at = strchr("(<[{", *at) ? skip_brackets(at) : at + 1;
	}
}

void pp_name_keyword(const char *pattern, char *out, size_t size)
{
	struct qualified_name name;

	*out = '\0';
	if (!parse_name(pattern, &name))
		return;
	for (size_t i = name.count; i-- && !*out;)
		copy_keyword(name.components[i].base, out, size);
}

void pp_name_own_keyword(const char *pattern, char *out, size_t size)
{
	struct qualified_name name;

	*out = '\0';
	if (parse_name(pattern, &name))
		copy_keyword(name.components[name.count - 1].base, out, size);
}

static const char *skip_dot_slashes(const char *path)
{
	while (pp_starts_with(path, "./"))
		path += 1 + strspn(path + 1, "/");
	return path;
}

/* Drops "." and empty components, and each ".." with the component before it. */
static bool tidy_path(const char *path, char out[static PATH_MAX])
{
	char *at = out, *floor;

	if (strlen(path) >= PATH_MAX - 1)
		return false;
	if (*path == '/')
		*at++ = '/';
	for (floor = at; *(path += strspn(path, "/"));) {
		size_t length = strcspn(path, "/");
		bool is_parent = length == 2 && pp_starts_with(path, "..");

		if (is_parent && at > floor) {
			for (at--; at > floor && at[-1] != '/';)
				at--;
		} else if (length != 1 || *path != '.') {
			at = mempcpy(at, path, length);
			*at++ = '/';
			floor = is_parent ? at : floor;
		}
		path += length;
	}
	at[at > out ? -1 : 0] = '\0';
	return true;
}

static bool ends_with_components(const char *tail, const char *path)
{
	bool is_glob = strpbrk(tail, "*?[");

	for (;; path++) {
		if (strcmp(tail, path) == 0 || (is_glob && fnmatch(tail, path, 0) == 0))
			return true;
		path = strchr(path, '/');
		if (!path)
			return false;
	}
}

bool pp_path_matches(const char *tail, const char *path)
{
	char tidy[PATH_MAX];

	tail = skip_dot_slashes(tail);
	if (ends_with_components(tail, path))
		return true;
	return (strstr(path, "./") || strstr(path, "//")) && tidy_path(path, tidy) &&
	       ends_with_components(tail, tidy);
}

/* Both are tidy. */
static bool may_lead_to(const char *relative, const char *absolute)
{
	while (pp_starts_with(relative, "../"))
		relative += strlen("../");

	size_t tail = strlen(relative), all = strlen(absolute);

	return tail < all && absolute[all - tail - 1] == '/' &&
	       !strcmp(absolute + all - tail, relative);
}

bool pp_same_path(const char *a, const char *b)
{
	char tidy_a[PATH_MAX], tidy_b[PATH_MAX];

	if (!strcmp(a, b))
		return true;
	if (strcmp(basename(a), basename(b)) != 0 || !tidy_path(a, tidy_a) || !tidy_path(b, tidy_b))
		return false;
	if ((*a == '/') == (*b == '/'))
		return !strcmp(tidy_a, tidy_b);
	return *a == '/' ? may_lead_to(tidy_b, tidy_a) : may_lead_to(tidy_a, tidy_b);
}

char *pp_demangle(const char *name, bool with_signature)
{
	int signature = DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP;

	if (!pp_is_mangled(name))
		return NULL;

	/* DMGL_AUTO first tries Rust's manglings, of which the old one ends in a hash. */
	int style = name[1] == 'R' || strstr(name, "17h") ? DMGL_AUTO : DMGL_GNU_V3;

	return cplus_demangle(name, style | (with_signature ? signature : 0));
}

/* Reads one suffix from the dot at `at`. Gives its end, or NULL if no compiler writes it. */
static const char *parse_suffix(const char *at, enum pp_symbol_role *role)
{
	static const struct {
		const char *text;
		enum pp_symbol_role role;
		bool needs_number;
	} suffixes[] = {
		{ ".cold", PP_ROLE_COLD, false },
		{ ".part", PP_ROLE_PART, true },
		{ ".isra", PP_ROLE_CLONE, true },
		{ ".constprop", PP_ROLE_CLONE, true },
		{ ".specialized", PP_ROLE_CLONE, true },
		{ ".llvm", PP_ROLE_RENAMED, true },
		{ ".lto_priv", PP_ROLE_RENAMED, true },
		{ ".localalias", PP_ROLE_RENAMED, false },
		{ ".__uniq", PP_ROLE_RENAMED, true },
		{ ".cfi", PP_ROLE_RENAMED, false },
		{ ".__part", PP_ROLE_COLD, true },
		{ ".eh", PP_ROLE_COLD, false },
		{ ".warm", PP_ROLE_COLD, false },
		{ "", PP_ROLE_RENAMED, true },
		/* A coroutine's parts. */
		{ ".actor", PP_ROLE_PART, false },
		{ ".resume", PP_ROLE_PART, false },
		{ ".destroy", PP_ROLE_PART, false },
		{ ".cleanup", PP_ROLE_PART, false },
	};

	for (size_t i = 0; i < PP_COUNT(suffixes); i++) {
		if (!pp_starts_with(at, suffixes[i].text))
			continue;

		const char *end = at + strlen(suffixes[i].text);
		size_t digits = *end == '.' ? strspn(end + 1, "0123456789") : 0;

		end += digits ? 1 + digits : 0;
		if ((*end && *end != '.') || (suffixes[i].needs_number && !digits))
			continue;
		if (suffixes[i].role > *role)
			*role = suffixes[i].role;
		return end;
	}
	return NULL;
}

enum pp_symbol_role pp_symbol_role(const char *name, size_t *base_length)
{
	const char *dot = strchrnul(name + (*name == '.'), '.');
	enum pp_symbol_role role = PP_ROLE_PLAIN;

	for (const char *at = dot; *at;) {
		const char *end = parse_suffix(at, &role);

		if (end) {
			at = end;
		} else {
			at = dot = strchrnul(at + 1, '.');
			role = PP_ROLE_PLAIN;
		}
	}
	if (base_length)
		*base_length = (size_t)(dot - name);
	return role;
}
