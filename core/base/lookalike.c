#include "base/lookalike.h"

const struct pp_lookalike *pp_lookalike_at(const char *text)
{
	static const struct pp_lookalike all[] = {
		{ "\u00a0", ' ', "a no-break space (U+00A0)" },
		{ "\u2009", ' ', "a thin space (U+2009)" },
		{ "\u200b", ' ', "a zero-width space (U+200B)" },
		{ "\u202f", ' ', "a narrow no-break space (U+202F)" },
		{ "\u3000", ' ', "an ideographic space (U+3000)" },
		{ "\ufeff", ' ', "a byte-order mark (U+FEFF)" },
		{ "\u2010", '-', "a typographic hyphen (U+2010)" },
		{ "\u2011", '-', "a no-break hyphen (U+2011)" },
		{ "\u2012", '-', "a figure dash (U+2012)" },
		{ "\u2013", '-', "an en dash (U+2013)" },
		{ "\u2014", '-', "an em dash (U+2014)" },
		{ "\u2212", '-', "a minus sign (U+2212)" },
		{ "\u2018", '\'', "a curly quote (U+2018)" },
		{ "\u2019", '\'', "a curly quote (U+2019)" },
		{ "\u201c", '"', "a curly quote (U+201C)" },
		{ "\u201d", '"', "a curly quote (U+201D)" },
	};

	for (size_t i = 0; (unsigned char)*text > 0x7f && i < PP_COUNT(all); i++)
		if (pp_starts_with(text, all[i].text))
			return &all[i];
	return NULL;
}
