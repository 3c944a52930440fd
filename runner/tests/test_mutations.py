"""The default checks catch every fault of mutations.py, on each guest."""

from dataclasses import dataclass, replace
from itertools import islice

from mutations import MUTATIONS, Mutation

from probeproof_runner.grade.batch import Batch
from probeproof_runner.grade.cases import Check
from probeproof_runner.grade.settings import DEFAULT_SEED, Settings
from probeproof_runner.grade.tracefs import Tracefs

CHECKS_EACH = 3


@dataclass(frozen=True)
class Mutant(Check):
    original: Check = None
    mutation: Mutation = None


class Isolating(Tracefs):
    """Gives a probe that may crash its subject a copy and a run of its own."""

    def fire(self, kernel, trials):
        split = []
        for trial in trials:
            risky = [probe for probe in trial.probes
                     if isinstance(probe.check, Mutant) and probe.check.mutation.may_crash]
            groups = [[probe for probe in trial.probes if probe not in risky],
                      *([probe] for probe in risky)]
            split += [replace(trial, probes=group) for group in groups if group]
        return super().fire(kernel, split)


class MutatingBatch(Batch):
    def __init__(self, kernel):
        super().__init__(kernel, Isolating(), seed=DEFAULT_SEED, confirm=False)
        self.probes = {}

    def _resolve(self, check, built):
        if check not in self.probes:
            if isinstance(check, Mutant):
                probe = self._resolve(check.original, built)
                self.probes[check] = replace(
                    probe, check=check, answer=check.mutation.change(probe.request, probe.answer))
            else:
                self.probes[check] = super()._resolve(check, built)
        return self.probes[check]

    def mutants(self, mutation, checks):
        """Yields the checks whose answer the mutation changes."""
        def answer(check):
            return replace(self._resolve(check, self._build(check.subject)).answer, command="")

        for check in checks:
            if not check.skip and any(map(check.matches, mutation.among.split())):
                mutant = Mutant(**vars(check), original=check, mutation=mutation)
                if answer(mutant) != answer(check):
                    yield mutant


def test_every_mutation_is_caught(kernel):
    batch = MutatingBatch(kernel)
    defaults = Settings([]).checks(kernel.arch)
    mutations = [each for each in MUTATIONS if not each.arches or kernel.arch in each.arches]
    mutants = [mutant for mutation in mutations
               for mutant in islice(batch.mutants(mutation, defaults), CHECKS_EACH)]
    checks = [*dict.fromkeys(mutant.original for mutant in mutants), *mutants]
    results = dict(zip(checks, batch.run(checks)))
    assert not batch.broken, batch.console or results[checks[0]].message

    survivors = []
    for mutation in mutations:
        tried = [(results[mutant.original], results[mutant])
                 for mutant in mutants if mutant.mutation is mutation]
        catches = [after for before, after in tried
                   if before.passed and not after.passed and after.verdict in mutation.verdicts]
        if catches:
            print(f"{mutation.name}: {catches[0].verdict} in {catches[0].id}")
            continue
        survivors.append(f"{mutation.name}:" + ("".join(
            f"\n  {after.id}: {before.verdict}, then {after.verdict} with {after.definitions} "
            f"{after.message}" for before, after in tried) or " changes none of its checks"))
    assert not survivors, "\n".join(survivors)
