/*
 * Usage: call_sites_oracle FILE ADDRESS...
 *
 * Prints "RETURN_ADDRESS IS_TAIL CALLEE" for each call that DWARF records in the functions at these
 * addresses. CALLEE is "-" for an indirect call. It uses libdw alone.
 */
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static Dwarf_Attribute *either(Dwarf_Die *die, unsigned first, unsigned second,
			       Dwarf_Attribute *out)
{
	return dwarf_attr_integrate(die, first, out) ?: dwarf_attr_integrate(die, second, out);
}

static void print_site(Dwarf_Die *site)
{
	Dwarf_Attribute attribute;
	const char *name = NULL;
	Dwarf_Addr address;
	Dwarf_Die callee;

	if (dwarf_formaddr(either(site, DW_AT_call_return_pc, DW_AT_low_pc, &attribute), &address))
		return;
	if (dwarf_formref_die(either(site, DW_AT_call_origin, DW_AT_abstract_origin, &attribute),
			      &callee))
		name = dwarf_formstring(
			either(&callee, DW_AT_linkage_name, DW_AT_name, &attribute));
	printf("%" PRIx64 " %d %s\n", address,
	       dwarf_hasattr(site, DW_AT_call_tail_call) ||
		       dwarf_hasattr(site, DW_AT_GNU_tail_call),
	       name ?: "-");
}

static void print_sites(Dwarf_Die *parent, Dwarf_Addr address)
{
	Dwarf_Die die;

	for (int end = dwarf_child(parent, &die); !end; end = dwarf_siblingof(&die, &die)) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site)
			print_site(&die);
		else if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine ||
			 (tag == DW_TAG_subprogram && dwarf_haspc(&die, address) == 1))
			print_sites(&die, address);
	}
}

int main(int argc, char **argv)
{
	Dwarf *dwarf = argc > 1 ? dwarf_begin(open(argv[1], O_RDONLY), DWARF_C_READ) : NULL;
	Dwarf_Die unit;

	if (!dwarf) {
		fprintf(stderr, "call_sites_oracle: %s\n", dwarf_errmsg(-1));
		return 2;
	}
	for (int i = 2; i < argc; i++) {
		Dwarf_Addr address = strtoull(argv[i], NULL, 16);

		if (dwarf_addrdie(dwarf, address, &unit))
			print_sites(&unit, address);
	}
	dwarf_end(dwarf);
	return 0;
}
