"""Faults that a resolver could have, each as a change to a right answer."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from elftools.elf.elffile import ELFFile

from probeproof_runner.grade.resolver import DEFINITION, Refusal, Resolver

FAULTY_VALUE = ("wrong",)
FAULTY_COUNT = ("miscounted",)
FAULTY_PLACE = ("wrong", "miscounted", "harmed", "rejected")
FILE_OFFSET = re.compile(r"^(\S+ /\S+:)(0x\w+)")


@dataclass(frozen=True)
class Mutation:
    name: str
    among: str  # --only patterns for the default checks to try it on
    change: Callable  # takes a Request and its Answer, and returns an Answer
    verdicts: tuple = FAULTY_VALUE  # those that show the fault, rather than a slip of this file
    arches: tuple = ()  # where it changes a result, if not everywhere

    @property
    def may_crash(self):
        return "harmed" in self.verdicts


def definitions(change):
    return lambda request, answer: replace(answer, definitions=tuple(change(answer.definitions)))


def text(pattern, replacement):
    return definitions(lambda lines: (re.sub(pattern, replacement, line) for line in lines))


def number(pattern, change):
    """Changes the number that the pattern matches."""
    return text(pattern, lambda match: f"{change(int(match[0], 0)):d}")


def load_offset(pattern, change):
    return text(pattern, lambda match: f"{change(int(match[0])):+d}")


def constant(change):
    return number(r"(?<==\\)-?\w+", change)


def bitfield(change):
    return text(r":b(\d+)@(\d+)/(\d+)", lambda match: ":b{}@{}/{}".format(
        *change(*map(int, match.groups())), match[3]))


def register(pattern):
    """Takes the register of a first argument instead, or else that of a second."""
    def change(request, answer):
        first, second, _ = (f"%{name}" for name in request.kernel.guest.kernel_args.split())
        return text(pattern, lambda match: second if match[0] == first else first)(request, answer)
    return change


def asked_instead(pattern, replacement):
    return lambda request, answer: Resolver().ask(
        replace(request, spec=re.sub(pattern, replacement, request.spec)))


@cache
def code_layout(file):
    """Returns the file offsets of the functions, and what a code address has more than those."""
    with open(file, "rb") as stream:
        elf = ELFFile(stream)
        code = elf.get_section_by_name(".text")
        bias = code["sh_addr"] - code["sh_offset"]
        return [symbol["st_value"] - bias
                for symbol in elf.get_section_by_name(".symtab").iter_symbols()
                if symbol["st_info"]["type"] == "STT_FUNC" and symbol["st_size"]], bias


def place(move):
    """Moves each uprobe to move(offset, starts of functions, bias)."""
    return lambda request, answer: text(FILE_OFFSET, lambda match: match[1] + hex(
        move(int(match[2], 16), *code_layout(request.file))))(request, answer)


def function_start(offset, starts, bias):
    return max(start for start in starts if start <= offset)


def next_function(offset, starts, bias):
    return min((start for start in starts if start > offset), default=offset)


def fired_on_entry(request, answer):
    return register(r"\$retval")(request, text(r"^r", "p")(request, answer))


def doubled(lines):
    # The kernel would refuse the very same line twice.
    return [*lines, re.sub(r"^\S+", r"\g<0>_again", lines[0])]


def first_arguments_everywhere(lines):
    parts = [DEFINITION.fullmatch(line) for line in lines]
    return ["{}:{} {}".format(*part.groups()) + parts[0][4] for part in parts]


def refused(reason, what="spec", keep=slice(0)):
    return lambda request, answer: replace(answer, definitions=answer.definitions[keep],
                                           refusals=(Refusal(reason, "mutated", what),))


INNER, OUTER = r"[+-]\d+(?=\(%)", r"(?<==)[+-]\d+(?=\()"
IN_REGISTERS = "parameters/signed-at-entry/gcc-O2 markers/registers/gcc-O2"
ON_THE_STACK = "parameters/signed-at-entry/gcc-O0"
# Before a prologue, the frame pointer is the caller's, whose frame must not hold the same values.
UNLIKE_THE_CALLER = "copies/constant-propagated/gcc-O0 points/function-in-file/gcc-O0"
IN_MEMORY = "members/scalars/gcc-O2"
SEVERAL_SITES = "copies/inlined/gcc-O0 copies/same-name-in-two-files/gcc-O0"
CONSTANTS = "constants/narrow/gcc-O2"
BITFIELDS = "members/bitfields/gcc-O2"
STRINGS = "members/*/gcc-O2/*:string"

MUTATIONS = [
    Mutation("prologue not skipped", UNLIKE_THE_CALLER, place(function_start), FAULTY_PLACE),
    Mutation("line taken for its function", "points/line-in-a-branch/gcc-O0",
             place(function_start), FAULTY_PLACE),
    Mutation("global entry", "entries/program-no-arguments/gcc-O2", place(function_start),
             FAULTY_COUNT, ("ppc64le",)),
    Mutation("next function", UNLIKE_THE_CALLER, place(next_function), FAULTY_PLACE),
    Mutation("one byte late", ON_THE_STACK, place(lambda offset, *_: offset + 1), FAULTY_PLACE),
    Mutation("address for file offset", "layouts/fixed-address",
             place(lambda offset, starts, bias: offset + bias), FAULTY_PLACE),
    Mutation("an earlier line", "constants/after-a-change/gcc-O0",
             asked_instead(r"(?<=\.c:)\d+", lambda line: str(int(line[0]) - 2))),
    Mutation("the other file's function", "copies/same-name-second-file/gcc-O0",
             asked_instead(r"twin\.c", "copies.c"), FAULTY_PLACE),
    Mutation("another kernel function", "kallsyms/registers",
             asked_instead("pipe_fcntl", "set_user_nice"), FAULTY_VALUE + FAULTY_COUNT),
    Mutation("return probe fires on entry", "returns/s32/gcc-O2", fired_on_entry),
    Mutation("no semaphore", "markers/semaphore", text(r"\(0x\w+\)", ""), FAULTY_PLACE),

    Mutation("first site missing", SEVERAL_SITES,
             definitions(lambda lines: lines[1:] or lines), FAULTY_COUNT),
    Mutation("last site missing", SEVERAL_SITES,
             definitions(lambda lines: lines[:-1] or lines), FAULTY_COUNT),
    Mutation("site doubled", SEVERAL_SITES, definitions(doubled), FAULTY_COUNT),
    Mutation("one site's arguments for all", "copies/inlined/gcc-O0 copies/inlined/gcc-O2",
             definitions(first_arguments_everywhere)),

    Mutation("another register", IN_REGISTERS, register(r"(?<==)%\w+")),
    Mutation("another base register", ON_THE_STACK, register(r"(?<=\()%\w+")),
    Mutation("another kernel register", "kallsyms/registers", register(r"%\w+")),
    Mutation("frame offset a word high", ON_THE_STACK, load_offset(INNER, lambda at: at + 8)),
    Mutation("frame offset negated", ON_THE_STACK, load_offset(INNER, lambda at: -at)),
    Mutation("member offset a byte high", IN_MEMORY, load_offset(OUTER, lambda at: at + 1)),
    Mutation("member offset dropped", IN_MEMORY, load_offset(OUTER, lambda at: 0)),
    Mutation("narrowed at the wrong end", "casts/narrowing-in-memory/gcc-O2",
             load_offset(OUTER, lambda at: at ^ 3)),
    Mutation("a load too few", IN_MEMORY, text(r"=[+-]\d+\((\S+)\):", r"=\1:")),
    Mutation("a load too many", IN_MEMORY, text(r"=(\S+):", r"=+0(\1):")),
    Mutation("global's address shifted", "globals/fixed-address",
             number(r"(?<=@)0x\w+|(?<=@\+)0x\w+|(?<==[+-])\d+", lambda at: at + 4)),
    Mutation("user memory read as the kernel's", "kallsyms/user-memory",
             text(r"(?<=[+:])u(?=string|\d+\()", ""), arches=("s390x",)),

    Mutation("64 bits cut to 32", "parameters/s64-at-entry/gcc-O0", text(r"(?<=:[sux])64", "32")),
    Mutation("32 bits cut to 16", IN_MEMORY, text(r"(?<=:[sux])32", "16")),
    Mutation("8 bits widened to 32", IN_MEMORY, text(r"(?<=:[sux])8", "32")),
    Mutation("sign lost", ON_THE_STACK, text(r":s(?=\d)", ":u")),
    Mutation("sign invented", "parameters/unsigned-at-entry/gcc-O0", text(r":[ux](?=\d)", ":s")),
    Mutation("return value's sign lost", "returns/s8/gcc-O2", text(r":s(?=\d)", ":u")),
    Mutation("bitfield a bit low", BITFIELDS,
             bitfield(lambda width, at, size: (width, max(at - 1, 0)))),
    Mutation("bitfield a bit short", BITFIELDS,
             bitfield(lambda width, at, size: (max(width - 1, 1), at))),
    Mutation("bitfield from the other end", BITFIELDS,
             bitfield(lambda width, at, size: (width, size - width - at))),
    Mutation("string starts late", STRINGS, load_offset(OUTER, lambda at: at + 1)),
    Mutation("string as a number", STRINGS, text(r":u?string", ":x32")),

    Mutation("constant off by one", CONSTANTS, constant(lambda value: value ^ 1)),
    Mutation("constant negated", CONSTANTS, constant(lambda value: -value)),
    Mutation("constant cut to 16 bits", f"{CONSTANTS}/minus_large {CONSTANTS}/high_word",
             constant(lambda value: value & 0xffff)),

    Mutation("value dropped in silence", ON_THE_STACK, text(r" \w+=\S+$", ""), ("refused",)),
    Mutation("values swapped", "parameters/all-parameters/gcc-O0",
             text(r"(\w+)=(\S+) (\w+)=", r"\3=\2 \1=")),
    Mutation("event misnamed", "points/event-name/gcc-O0", text(r"^\S+", r"\g<0>x")),
    Mutation("plain parameter refused", IN_REGISTERS, refused("optimized-out"), ("refused",)),
    Mutation("site left out needlessly", SEVERAL_SITES,
             refused("bad-instruction", "site", slice(1)), ("refused",)),
    Mutation("refused for another reason", "refusals/no-such-variable", refused("optimized-out"),
             ("refused",)),
    Mutation("unknown name guessed", "refusals/no-such-variable", asked_instead("bsae", "base")),
]
