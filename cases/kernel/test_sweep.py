"""Each real kernel takes the definitions that we make for functions drawn from it at random."""

from probeproof_runner.grade.settings import DEFAULT_SEED
from probeproof_runner.grade.sweep import draw_functions, sweep

FUNCTIONS = 300


def test_parameters_of_random_functions(kernel, capsys):
    result = sweep(kernel, [f"{name} $params"
                            for name in draw_functions(kernel, FUNCTIONS, DEFAULT_SEED)])
    with capsys.disabled():
        print(f"\nsweep of {kernel.name}: {result}")
    assert result.errors == []
    assert result.defined >= 0.7 * FUNCTIONS, str(result)
    assert result.rejections == {}, str(result)
