"""Other calling conventions than the ABI's. The registers are those of GCC's manual and of
Microsoft's x64 convention. cases/live/conventions.toml fires what can be fetched."""

import pytest

SOURCE = "resolve/conventions.c"
MS_ABI = "-DCONVENTION='__attribute__((ms_abi))'"


def fetches(pp, program, spec):
    [definition] = pp.definitions(program, spec)
    return [argument.partition("=")[2] for argument in definition.split()[2:]]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("flags", [MS_ABI, "-mabi=ms"])
def test_what_only_the_abi_would_tell_is_refused(pp, build, flags, level):
    program = build(SOURCE, flags=f"-g {level} {flags}")
    assert fetches(pp, program, "pair_of+0 a b") == ["%dx:s64", "%r8:s64"]
    for spec in ("pair_of+0 $arg1", "pair_of%return $retval.second"):
        assert pp.refusal(program, spec)["reason"] in ("unsupported", "optimized-out")


@pytest.mark.parametrize("function", ["takes_record", "takes_large_record"])
@pytest.mark.parametrize("flags", [MS_ABI, "-mabi=ms"])
def test_a_record_that_comes_by_address_is_not_sought_elsewhere(pp, build, flags, function):
    done = pp("probe", "-x", build(SOURCE, flags=f"-g -O0 {flags}"), "-D",
              f"{function}+0 v=pair.second", code=None)
    assert done.stdout.endswith("v=+8(%cx):s64\n") or "[optimized-out]" in done.stderr


def test_regparm_among_the_options_numbers_the_arguments(pp, build):
    program = build(SOURCE, arch="i386", flags="-g -O2 -mregparm=2")
    assert fetches(pp, program, "main a=$arg1:s32 b=$arg2:s32 c=$arg3:s32") == [
        "%ax:s32", "%dx:s32", "+4(%sp):s32"]


def test_a_static_functions_parameter_is_not_taken_for_the_one_assigned_to_it(pp, build):
    program = build(SOURCE, cc="clang", flags="-g -O2")
    assert pp.refusal(program, "copies y")["reason"] == "optimized-out"
