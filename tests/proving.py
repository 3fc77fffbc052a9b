"""States claims about built-in formulas, for the prover that a user's formula goes through."""

from ecfast.custom.systems import FORMS
from ecfast.exact.proofs import Outcome, prove, refute
from ecfast.program.evaluation import evaluate

TRACED = set()


class World:
    """A curve with unknown parameters. Its group law is Sage's."""

    def __init__(self, setting, form, constants):
        self.setting, self.form, self.new = setting, FORMS[form], setting.symbol
        self.one = setting.reduce(1)
        self.k = {name: self.new() for name in self.form.parameters}
        self.k |= {"trade": 0, **constants}

    def point(self):
        return self.form.point(self.setting, self.k)

    def sum(self, *terms):
        return self.form.combine(self.setting, self.k, *terms)

    def run(self, formula, *blocks):
        """One block gives itself, and several give a list."""
        TRACED.add(formula.function)
        blocks = [each if isinstance(each, tuple | list) else [each] for each in blocks]
        results = evaluate(formula.trace(**self.k), self.setting, blocks)
        return results[0] if len(results) == 1 else results

    def flat(self, formula, *blocks):
        return [value for block in self.run(formula, *blocks) for value in block]

    def nonzero(self, z):
        """A scale of 0 would satisfy any claim, so it is replaced by one that does not."""
        return self.one if self.setting.is_zero(z) else z


def as_claim(statement, form, constants):
    """The statement yields pairs of sequences: what a formula gave, and what it must give."""

    def claim(setting):
        got, expected = {}, {}
        for number, pair in enumerate(statement(World(setting, form, constants))):
            for at, (mine, theirs) in enumerate(zip(*pair, strict=True)):
                got[f"{number}.{at}"], expected[f"{number}.{at}"] = mine, theirs
        assert got
        return Outcome({}, got, expected)

    return claim, FORMS[form].characteristic


def counter_example(statement, form="shortw", *, quickly=False, **constants):
    return (refute if quickly else prove)(*as_claim(statement, form, constants))
