"""Every built-in formula, proved as an identity of rational functions."""

import importlib
import pkgutil
from itertools import product
from types import SimpleNamespace

import pytest
from proving import TRACED, counter_example

import ecfast.formulas
from ecfast.formulas import (
    binary,
    binary_extended,
    blocks,
    chains,
    coordinates,
    coz,
    decoding,
    differential,
    edwards,
    edwards_maps,
    edwards_tables,
    endomorphisms,
    field,
    fixed_sums,
    general,
    jacobian,
    montgomery,
    pairs,
    subsets,
)
from ecfast.formulas.blocks import Affine, Chudnovsky, Jacobian
from ecfast.model.endomorphism.maps import OddIsogeny
from ecfast.program.tracer import Formula

CLAIMS = []


def claim(form="shortw", **choices):
    """Register a statement, once for each combination of these constants."""

    def register(statement):
        for values in product(*choices.values()):
            constants = dict(zip(choices, values, strict=True))
            name = "-".join([statement.__name__, *map(str, values)])
            CLAIMS.append(pytest.param(statement, form, constants, id=name))
        return statement

    return register


def at(point, z):
    return point[0] * z**2, point[1] * z**3, z


def weighted(point, z):
    return point[0] * z, point[1] * z**2, z


def chudnovsky(point, z):
    return (*at(point, z), z**2, z**3)


def is_jacobian(w, got, point):
    return got, at(point, w.nonzero(got[2]))


def custom(function, *kinds):
    return Formula(function, "", "", "", kinds)


@claim(trade=(0, 1), shape=("zero", "minus three", "any"))
def doublings(w):
    formula = jacobian.double_any
    if w.k["shape"] == "zero":
        formula, w.k["a"] = jacobian.double_a0, 0
    elif w.k["shape"] == "minus three":
        formula, w.k["a_root"] = jacobian.double_a3, w.k["a"]
        w.k["a"] = -3 * w.k["a_root"] ** 2
    p = w.point()
    yield is_jacobian(w, w.run(formula, at(p, w.new())), w.sum((2, p)))


@claim(trade=(0, 1))
def repeated_doubling(w):
    twice = custom(lambda p: jacobian.doubled_repeatedly(p, 2, w.k["a"], w.k["trade"]), Jacobian)
    start = [w.new() for _ in range(3)]
    yield w.run(twice, start), w.run(jacobian.double_any, w.run(jacobian.double_any, start))


@claim(trade=(0, 1), keeps_z=(0, 1))
def additions(w):
    p, q = w.point(), w.point()
    kind, z = (Chudnovsky, w.new()) if w.k["keeps_z"] else (Affine, w.one)
    first, entry = at(p, w.new()), chudnovsky(q, z)[: len(kind._fields)]

    def run(formula, *arguments):
        return w.run(formula.over(Affine, kind), *arguments)

    total = w.sum((1, p), (1, q))
    yield is_jacobian(w, run(jacobian.add, first, entry), total)
    yield is_jacobian(w, run(jacobian.add_complete, first, entry), total)
    yield is_jacobian(w, run(jacobian.add_complete, at(q, w.new()), entry), w.sum((2, q)))
    yield is_jacobian(w, run(jacobian.add_complete, w.run(jacobian.identity, z), entry), q)
    yield run(jacobian.add_complete, at(q, w.new()), run(jacobian.negate, entry))[2:], [0]
    yield is_jacobian(w, run(jacobian.double_add, first, entry), w.sum((1, total), (1, p)))
    twice = w.run(jacobian.double_a0, first)
    yield run(jacobian.double_then_add, first, entry), run(jacobian.add, twice, entry)
    for flag, sign in ((0, 1), (1, -1)):
        picked = run(jacobian.lift, run(jacobian.negate_if, entry, flag))
        yield is_jacobian(w, picked, w.sum((sign, q)))


@claim()
def conversions(w):
    p, z, scale = w.point(), w.new(), w.new()
    yield w.run(jacobian.rescale, at(p, z)[:2], scale), at(p, z * scale)[:2]
    yield w.run(jacobian.to_chudnovsky, at(p, z)), chudnovsky(p, z)
    yield w.flat(jacobian.to_affine, at(p, z), scale), (*p, 0)
    yield w.flat(jacobian.to_affine_scaled, (*at(p, z * scale)[:2], z), scale), (*p, 0)
    yield w.flat(jacobian.to_affine, (1, 1, 0), scale), (0, 0, 1)
    yield w.run(jacobian.on_curve, p) + w.run(jacobian.on_curve, (p[0], z)), (1, 0)
    for flag in (0, 1):
        yield w.run(blocks.select, flag, at(p, z), at(p, scale)), at(p, z if flag else scale)
        yield w.run(blocks.is_degenerate, at(p, z * flag)), [1 - flag]
    yield w.run(blocks.times_z, at(p, z), scale) + w.run(blocks.one, z), (z * scale, 1)


@claim("montgom")
def to_the_weierstrass_model(w):
    a, b, p = w.k["a"], w.k["b"], w.point()
    w.k |= {"shift": a / 3, "x_in": 1 / b, "y_in": 1 / b, "x_out": b, "y_out": b}
    x, y = w.run(blocks.enter, p)
    yield [y * y], [x**3 + (3 - a * a) / (3 * b * b) * x + (2 * a**3 - 9 * a) / (27 * b**3)]
    yield w.run(blocks.leave, (x, y), 0), p


@claim()
def co_z_links(w):
    p, q, z, scale = w.point(), w.point(), w.new(), w.new()
    link = w.run(coz.chain_start, p)
    ratio = w.nonzero(link[4])
    yield link[:4], (*at(p, ratio)[:2], *at(w.sum((2, p)), ratio)[:2])
    yield w.run(coz.chain_start_with_z, p), (*link, ratio)

    link = (*at(p, z)[:2], *at(q, z)[:2], w.new(), z)
    after = w.run(coz.chain_next_with_z, link)
    new_z = w.nonzero(after[5])
    yield after[:5], (*at(w.sum((1, p), (1, q)), new_z)[:2], *at(q, new_z)[:2], new_z / z)
    yield w.run(coz.chain_next, link[:5]), after[:5]
    yield w.flat(coz.table_last, link[:5]), (*link[:2], link[4])
    yield w.flat(coz.table_back, link[:5], scale), (*at(p, z * scale)[:2], scale * link[4])
    yield w.flat(coz.table_last_affine, link), (*p, link[4] / z)
    yield w.run(coz.table_last_real, link)[0], at(p, z * w.setting.frobenius(z))[:2]
    yield w.run(coz.table_last_chudnovsky, link)[0], chudnovsky(p, z)
    yield w.run(coz.table_back_chudnovsky, link, scale)[0], chudnovsky(p, z)
    yield w.run(coz.table_single, p), p
    yield w.run(coz.table_single_chudnovsky, p), chudnovsky(p, w.one)
    table, (ratio,) = w.run(coz.table_pair, p, q)
    points = p, w.sum((1, p), (1, q)), q, w.sum((1, p), (-1, q))
    yield table, [each for point in points for each in at(point, w.nonzero(ratio))[:2]]


@claim(count=(1, 2, 4))
def subset_sums(w):
    count, z = w.k["count"], w.new()
    formula = {1: subsets.two_sums, 2: subsets.four_sums, 4: subsets.eight_sums}[count]
    points = [w.point() for _ in range(max(count + 1, 4))]
    block, (new_z,) = w.run(formula, [each for point in points for each in at(point, z)[:2]], z)
    q = points.pop(count)
    points[count:count] = [w.sum((1, each), (1, q)) for each in points[:count]]
    yield block, [each for point in points for each in at(point, w.nonzero(new_z))[:2]]


def pair(u, v, z):
    return (*at(u, z)[:2], *at(v, z))


@claim(small=(0, 1))
def chain_steps(w):
    u, v, z, small = w.point(), w.point(), w.new(), w.k["small"]
    after = u if small else v, w.sum((1, u), (1, v))
    got = w.run(chains.step, pair(u, v, z), small)
    yield got, pair(*after, w.nonzero(got[4]))
    yield (
        w.run(chains.step.over(chains.Pair, chains.PairWithoutZ), pair(u, v, z)[:4], small),
        got[:4],
    )
    got = w.run(chains.zaddb_small if small else chains.zaddb_big, pair(u, v, z))
    yield got, pair(*after, w.nonzero(got[4]))


@claim(power=(1, 2, 3))
def chain_ends(w):
    w.k |= {2: {"b": 0}, 3: {"a": 0}}.get(w.k["power"], {})
    u, v, z = w.point(), w.point(), w.new()
    yield w.run(chains.start, u, v), pair(u, v, w.one)
    got = w.run(chains.start_doubling, u)
    yield got, pair(u, w.sum((2, u)), w.nonzero(got[4]))
    yield w.flat(chains.finish, pair(u, v, z)), (*v, 0)
    yield w.flat(chains.finish_x, pair(u, v, z)[:4]), (v[0] ** w.k["power"], 0, 0)


def ladder(w, step, recover):
    p, q = w.point(), w.point()
    z0, z1, gap = w.new(), w.new(), w.sum((-1, p), (1, q))
    rungs = p[0] * z0, z0, q[0] * z1, z1
    yield w.run(montgomery.start, p[0]), (1, 0, p[0], 1)
    yield w.run(montgomery.finish_x, rungs), p[:1]
    for swap in (0, 1):
        x0, new_z0, x1, new_z1 = w.run(step, rungs, gap[0], swap)
        doubled, total = w.sum((2, q if swap else p)), w.sum((1, p), (1, q))
        yield (x0, x1), (doubled[0] * w.nonzero(new_z0), total[0] * w.nonzero(new_z1))
        yield w.run(montgomery.order_rungs, rungs, swap), rungs[2 * swap :] + rungs[: 2 * swap]
    yield w.flat(recover, (*rungs[:2], total[0] * z1, z1), q), (*p, 0)
    yield w.flat(recover, (*rungs[:2], z1, 0), p), (*w.sum((-1, p)), 0)


@claim("montgom")
def montgomery_ladder(w):
    w.k |= {"a24": (w.k["a"] + 2) / 4, "twice_a": 2 * w.k["a"], "twice_b": 2 * w.k["b"]}
    yield from ladder(w, montgomery.step, montgomery.recover)


@claim("binary")
def binary_ladder(w):
    w.k |= {"root_b": w.k["b"], "b": w.k["b"] ** 2}
    yield from ladder(w, binary.ladder_step, binary.ladder_recover)


@claim(kind=("j0", "j1728", "cm7"))
def endomorphism_equations(w):
    """The image is on the curve, and phi^2 + r phi + s = 0."""
    kind = w.k["kind"]
    r, s = {"j0": (1, 1), "j1728": (0, 1), "cm7": (-1, 2)}[kind]
    beta = w.setting.root(s, r, 1)
    w.k |= {
        "j0": {"a": 0, "x_factor": beta, "y_factor": 1},
        "j1728": {"b": 0, "x_factor": -1, "y_factor": beta},
        "cm7": {"a": -35, "b": 98, "x_factor": 1 / beta**2, "y_factor": 1 / beta**3},
    }[kind]
    w.k |= {"kernel_x": 4 - beta, "t": 3 * (4 - beta) ** 2 - 35}

    def phi(point):
        if kind == "cm7":
            x, y, z = w.run(endomorphisms.two_isogeny, (*point, 1))
            return w.run(endomorphisms.isomorphism, (x / z, y / z**2))
        return w.run(endomorphisms.automorphism, point)

    p = w.point()
    image = phi(p)
    yield w.run(jacobian.on_curve, image), [1]
    yield phi(image), w.sum((-s, p), (-r, image))
    if kind != "cm7":
        on_jacobian = endomorphisms.automorphism.over(Affine, Jacobian)
        yield is_jacobian(w, w.run(on_jacobian, at(p, w.new())), image)


@claim()
def gls_is_additive(w):
    beta, p, q = w.new(), w.point(), w.point()
    w.k |= {"x_factor": beta**2, "y_factor": beta**3}

    def psi(point, kind=Affine):
        conjugate = w.run(endomorphisms.frobenius.over(Affine, kind), point)
        return w.run(endomorphisms.isomorphism.over(Affine, kind), conjugate)

    yield psi(w.sum((1, p), (1, q))), w.sum((1, psi(p)), (1, psi(q)))
    yield is_jacobian(w, psi(at(p, w.new()), Jacobian), psi(p))


@claim(degree=(2, 3))
def isogenies_are_velus_sums(w):
    """Each coordinate of P gains that of P + Q, less that of Q, for each Q of the kernel."""
    x = w.new()
    if w.k["degree"] == 2:
        formula, kernel = endomorphisms.two_isogeny, [(x, 0)]
        w.k |= {"b": -(x**3) - w.k["a"] * x, "kernel_x": x, "t": 3 * x**2 + w.k["a"]}
    else:
        # (x, y) is a flex, where the tangent has the slope m.
        m, y = x, w.new()
        x = m**2 / 3
        formula, kernel = endomorphisms.odd_isogeny, [(x, y), (x, -y)]
        a = 2 * m * y - 3 * x**2
        w.k |= {"a": a, "b": y**2 - x**3 - a * x}
        curve = SimpleNamespace(field=w.setting, a=a, b=w.k["b"])
        w.k |= vars(OddIsogeny.with_kernel(curve, (-x, 1)))
    p = w.point()
    expected = [p[i] + sum(w.sum((1, p), (1, q))[i] - q[i] for q in kernel) for i in (0, 1)]
    image = w.run(formula, weighted(p, w.new()))
    yield image, weighted(expected, w.nonzero(image[2]))
    bound = custom(lambda point: formula(point, **formula.pick(w.k)))
    yield is_jacobian(w, w.run(endomorphisms.on_jacobian(bound), at(p, w.new())), expected)


def in_system(w, name, point, z):
    return {
        "affine": (*point, w.one),
        "projective": (point[0] * z, point[1] * z, z),
        "jacobian": at(point, z),
        "chudnovsky": chudnovsky(point, z),
        "modified-jacobian": (*at(point, z), w.k["a"] * z**4),
    }[name]


@claim(first=coordinates.SYSTEMS, result=coordinates.SYSTEMS)
def mixed_coordinates(w):
    a, p, q, z = w.k["a"], w.point(), w.point(), w.new()
    first, result = (coordinates.SYSTEMS[w.k[name]] for name in ("first", "result"))
    start, total = in_system(w, w.k["first"], p, w.new()), w.sum((1, p), (1, q))

    def gives(got, point):
        return got, in_system(w, w.k["result"], point, w.nonzero(got[2]))

    yield gives(w.run(custom(lambda p: coordinates.convert(p, result, a), first), start), p)
    doubling = custom(lambda p: coordinates.double(p, result, a), first)
    yield gives(w.run(doubling, start), w.sum((2, p)))
    for name, second in coordinates.SYSTEMS.items():
        addition = custom(lambda p, q: coordinates.add(p, q, result, a), first, second)
        yield gives(w.run(addition, start, in_system(w, name, q, z)), total)


def extended(point, z):
    return point[0] * z, point[1] * z, z, point[0] * point[1] * z


def is_extended(w, got, point):
    t = got[3] * got[4] if len(got) == 5 else got[3]
    return (*got[:3], t), extended(point, w.nonzero(got[2]))


def entry_of(w, point, z):
    x, y, z, t = extended(point, z)
    return (y + x, y - x, 2 * w.k["d"] * t, 2 * z) if w.k["a"] == -1 else (x, y, w.k["d"] * t, z)


def is_entry(w, got, point):
    return got, entry_of(w, point, w.nonzero(got[3]) / (2 if w.k["a"] == -1 else 1))


def edwards_curve(w):
    w.k |= {"d_inverse": 1 / w.k["d"]} | ({"a": -1} if w.k["minus_one"] else {})


@claim("twisted", minus_one=(0, 1), trade=(0, 1))
def edwards_points(w):
    edwards_curve(w)
    p, q, z = w.point(), w.point(), w.new()
    first, total = (*extended(p, z)[:3], p[0] * z, p[1]), w.sum((1, p), (1, q))
    yield is_extended(w, twice := w.run(edwards.double, first), w.sum((2, p)))
    for kind, scale in ((edwards.Entry, w.new()), (edwards.AffineEntry, w.one)):
        entry = entry_of(w, q, scale)[: len(kind._fields)]

        def run(formula, *arguments, kind=kind):
            return w.run(formula.over(edwards.Entry, kind), *arguments)

        yield is_extended(w, run(edwards.add, first, entry), total)
        yield is_extended(w, run(edwards.add_complete, first, entry), total)
        yield is_extended(w, run(edwards.add, w.run(edwards.identity, z), entry), q)
        yield run(edwards.double_add, first, entry), run(edwards.add, twice, entry)
        yield run(edwards.negate, entry), run(edwards.negate_if, entry, 1)
        for flag, sign in ((0, 1), (1, -1)):
            picked = run(edwards.lift, run(edwards.negate_if, entry, flag))
            yield is_extended(w, picked, w.sum((sign, q)))
    for formula in (edwards.to_affine, edwards.to_affine_or_infinity):
        yield w.flat(formula, first, z), (*p, 0)
    yield w.run(edwards.on_curve, p) + w.run(edwards.on_curve, (p[0], z)), (1, 0)


@claim("twisted", minus_one=(0, 1))
def edwards_links(w):
    edwards_curve(w)
    p, q, z, earlier, scale = w.point(), w.point(), w.new(), w.new(), w.new()
    tables, affine = edwards_tables, entry_of(w, p, w.one)[:3]
    yield w.run(tables.table_single, p), entry_of(w, p, w.one)
    yield w.run(tables.table_single_affine, p), affine
    yield is_entry(w, w.run(tables.to_entry, (*extended(p, z), 1)), p)
    yield w.run(tables.normalise, (*extended(p, z), 1), 1 / z), affine
    link = w.run(tables.chain_start, p)
    yield (*link[:4], link[8]), (*extended(p, w.one), 1)
    yield is_entry(w, link[4:8], w.sum((2, p)))
    link = w.run(tables.chain_start_point, (*extended(p, z), 1))
    yield (*link[:4], link[8]), (*extended(p, z), 1)
    yield is_entry(w, link[4:8], w.sum((2, p)))
    link = (*extended(p, z), *entry_of(w, q, w.new()), earlier)
    after = w.run(tables.chain_next, link)
    yield is_extended(w, after[:4], w.sum((1, p), (1, q)))
    yield w.run(tables.chain_next_affine, link), (*after[:4], *link[4:8], earlier * z)
    yield w.flat(tables.table_back, link, scale), (*entry_of(w, p, z), scale)
    yield w.flat(tables.table_last, link), (*entry_of(w, p, z), z)
    yield w.flat(tables.table_back_affine, link, 1 / (earlier * z)), (*affine, 1 / earlier)
    yield w.flat(tables.table_last_affine, link), (*affine, 1 / earlier)


@claim("twisted", minus_one=(0, 1))
def edwards_1728(w):
    edwards_curve(w)
    w.k |= {"d": -w.k["a"], "d_inverse": -w.one / w.k["a"], "beta": w.setting.root(1, 0, 1)}
    p = w.point()
    image = w.run(edwards_maps.endomorphism_1728, p)
    yield w.run(edwards.on_curve, image), [1]
    yield w.run(edwards_maps.endomorphism_1728, image), w.sum((-1, p))
    yield is_entry(w, w.run(edwards_maps.map_entry, entry_of(w, p, w.new())), image)


@claim("twisted")
def edwards_gls(w):
    """The curve is (a mu, d mu), with a and d their own conjugates, and c^2 = conj(mu)/mu."""
    conjugate, c, p = w.setting.frobenius, w.new(), w.point()
    d, w.k["gls_x"], w.k["gls_t"] = w.k["d"], c, 1 / c
    image = w.run(edwards_maps.endomorphism_gls, p)
    yield image, (c * conjugate(p[0]), conjugate(p[1]))
    got = w.run(edwards_maps.map_entry_gls, entry_of(w, p, w.new()))
    w.k["d"] = conjugate(d) / c**2
    yield is_entry(w, got, image)


@claim("twisted")
def edwards_through_its_model(w):
    a, d, p = w.k["a"], w.k["d"], w.point()
    b, shift = 4 / (a - d), 2 * (a + d) / (a - d) / 3
    model_a = (1 - 3 * shift**2) / b**2

    def doubled(point):
        # (x/z, y/z^2) is the Jacobian (xz, yz, z), and (x/z^2, y/z^3) is the weighted (x, yz, z^2).
        x, y, z = point
        x, y, z = jacobian.double_any(Jacobian(x * z, y * z, z), a=model_a, trade=0)
        return endomorphisms.Weighted(x, y * z, z * z)

    factors = 1 / b, 1 / b, b, b
    mapped = custom(lambda p: edwards_maps.through_model(p, doubled, shift, factors), edwards.Point)
    yield is_extended(w, w.run(mapped, (*extended(p, w.new()), 1)), w.sum((2, p)))
    yield is_extended(w, w.run(mapped, (*extended((0, w.one), w.new()), 1)), (0, w.one))


@claim("twisted", minus_one=(0, 1))
def edwards_inverting(w):
    """The map takes the curve (a, d) to (conj(d)/c^2, conj(a)/c^2), and is additive."""
    edwards_curve(w)
    conjugate, c, p, q = w.setting.frobenius, w.new(), w.point(), w.point()
    w.k["inverting_x"] = c
    images = [w.run(edwards_maps.endomorphism_inverting, each) for each in (p, q)]
    yield images[0], (c * conjugate(p[0]), 1 / conjugate(p[1]))
    entry = w.run(edwards_maps.map_entry_inverting, entry_of(w, p, w.new()))
    yield is_entry(w, entry, images[0])
    mapped_sum = w.run(edwards_maps.endomorphism_inverting, w.sum((1, p), (1, q)))
    w.k |= {"a": conjugate(w.k["d"]) / c**2, "d": conjugate(w.k["a"]) / c**2}
    yield mapped_sum, w.sum((1, images[0]), (1, images[1]))


@claim("binary")
def binary_points(w):
    p, q, z = w.point(), w.point(), w.new()
    total, twice = w.sum((1, p), (1, q)), w.sum((2, p))
    for scale, (double, add, complete, finish) in {
        z: (binary.double, binary.add, binary.add_complete, binary.to_affine),
        w.one: (binary.double_affine, binary.add_affine, binary.add_complete_affine, binary.drop_z),
    }.items():
        first = weighted(p, scale)
        for got, point in (
            (w.run(double, first), twice),
            (w.run(add, first, q), total),
            (w.run(complete, first, q), total),
            (w.run(complete, first, p), twice),
            (w.run(complete, (1, 1, 0), q), q),
        ):
            yield got, weighted(point, w.nonzero(got[2]))
        yield w.flat(finish, first, z), (*p, 0)
    yield w.run(binary.negate, p), w.sum((-1, p))
    yield w.run(binary.negate_if, p, 0) + w.run(binary.negate_if, p, 1), (*p, *w.sum((-1, p)))
    yield w.run(binary.on_curve, p) + w.run(binary.on_curve, (p[0], z)), (1, 0)

    yield w.run(binary.chain_start, p), (*p, 1, *twice, 1)
    link = (*weighted(p, z), *q, earlier := w.new())
    after = w.run(binary.chain_next, link)
    yield after, (*weighted(total, w.nonzero(after[2])), *q, earlier * z)
    yield w.flat(binary.table_back, link, 1 / (earlier * z)), (*p, 1 / earlier)
    yield w.flat(binary.table_last, link), (*p, 1 / earlier)


def with_zz(point, z):
    return (*weighted(point, z), z**2)


@claim("binary")
def extended_binary_points(w):
    w.k |= {"root_b": w.k["b"], "b": w.k["b"] ** 2, "a_plus_b": w.k["a"] + w.k["b"] ** 2}
    p, q, z = w.point(), w.point(), w.new()
    first, total, twice = with_zz(p, w.new()), w.sum((1, p), (1, q)), w.sum((2, p))
    identity = w.run(binary_extended.identity, z)
    for formula, inputs, expected in (
        (binary_extended.double, [first], twice),
        (binary_extended.add, [first, q], total),
        (binary_extended.add_complete, [first, q], total),
        (binary_extended.add_complete, [first, p], twice),
        (binary_extended.add_complete, [identity, q], q),
        (binary_extended.lift, [q], q),
        (general.extended_add, [first, with_zz(q, z)], total),
        (general.extended_add_complete, [first, with_zz(p, z)], twice),
        (general.extended_add_complete, [identity, first], p),
    ):
        got = w.run(formula, *inputs)
        yield got, with_zz(expected, w.nonzero(got[2]))


@claim("binary")
def extended_binary_runs(w):
    """A run is the proved doubling again and again, whatever its constants are."""
    w.k |= {"root_b": w.new(), "a_plus_b": w.new()}
    start = [w.new() for _ in range(4)]
    for run, half in (
        (binary_extended.double_2, binary_extended.double),
        (binary_extended.double_4, binary_extended.double_2),
    ):
        yield w.run(run, start), w.run(half, w.run(half, start))


@claim("binary", a=(0, 1))
def koblitz_frobenius(w):
    """tau^2 - mu tau + 2 = 0, on each form of a point."""
    w.k |= {"b": 1, "power": 1}
    p, z = w.point(), w.new()
    image = w.run(endomorphisms.binary_frobenius, p)
    twice_mapped = w.run(endomorphisms.binary_frobenius, image)
    yield twice_mapped, w.sum((2 * w.k["a"] - 1, image), (-2, p))
    yield w.run(binary.frobenius, weighted(p, z)), weighted(image, z**2)
    yield w.run(binary_extended.frobenius, with_zz(p, z)), with_zz(image, z**2)


@claim("binary")
def shear_is_an_isomorphism(w):
    p, slope = w.point(), w.new()
    w.k |= {"slope": slope}
    image = w.run(endomorphisms.shear, p)
    w.k["a"] += slope**2 + slope
    yield w.run(binary.on_curve, image) + image[:1], (1, p[0])


@claim()
def sums_of_running_points(w):
    p, q, z = w.point(), w.point(), w.new()
    first, total = at(p, w.new()), w.sum((1, p), (1, q))
    identity = w.run(jacobian.identity, z)
    yield is_jacobian(w, w.run(general.jacobian_add, first, at(q, z)), total)
    for one, other, expected in (
        (first, at(q, z), total),
        (first, at(p, z), w.sum((2, p))),
        (first, identity, p),
        (identity, first, p),
    ):
        yield is_jacobian(w, w.run(general.jacobian_add_complete, one, other), expected)
    negated = w.run(general.jacobian_negate, at(p, z))
    yield is_jacobian(w, negated, w.sum((-1, p)))
    yield w.run(general.jacobian_add_complete, first, negated)[2:], [0]


@claim()
def co_z_points(w):
    p, q, z = w.point(), w.point(), w.new()
    total = w.sum((1, p), (1, q))
    for formula, inputs, expected in (
        (coz.align_points, [at(p, w.new()), at(q, z)], (p, q)),
        (coz.double_with_update, [at(p, z)], (w.sum((2, p)), p)),
        (coz.add_with_update, [at(p, z), at(q, z)], (total, p)),
        (coz.add_conjugate, [at(p, z), at(q, z)], (total, w.sum((1, p), (-1, q)))),
    ):
        first, second = w.run(formula, *inputs)
        shared = w.nonzero(first[2])
        yield (*first, *second), (*at(expected[0], shared), *at(expected[1], shared))


@claim(zero=(0, 1))
def weierstrass_ladder(w):
    if w.k["zero"]:
        w.k["a"] = 0
    yield from ladder(w, differential.step, differential.recover)


@claim("twisted", minus_one=(0, 1))
def edwards_running_points(w):
    edwards_curve(w)
    p, q = w.point(), w.point()
    first, second = ((*extended(each, w.new()), w.one) for each in (p, q))
    for formula in (general.edwards_add, general.edwards_add_complete):
        yield is_extended(w, w.run(formula, first, second), w.sum((1, p), (1, q)))
    yield is_extended(w, w.run(general.edwards_negate, first), w.sum((-1, p)))
    yield w.run(general.edwards_negate_affine, p), w.sum((-1, p))


@claim("binary")
def binary_running_points(w):
    p, q, z = w.point(), w.point(), w.new()
    first, total = weighted(p, w.new()), w.sum((1, p), (1, q))
    for formula, inputs, expected in (
        (general.binary_add, [first, weighted(q, z)], total),
        (general.binary_add_complete, [first, weighted(q, z)], total),
        (general.binary_add_complete, [first, weighted(p, z)], w.sum((2, p))),
        (general.binary_add_complete, [first, (1, 1, 0)], p),
        (general.binary_add_complete, [(1, 1, 0), first], p),
        (general.binary_add_affine, [(*p, 1), (*q, 1)], total),
        (general.binary_add_affine, [(*p, 1), (1, 1, 0)], p),
        (general.binary_negate, [first], w.sum((-1, p))),
    ):
        got = w.run(formula, *inputs)
        yield got, weighted(expected, w.nonzero(got[2]))
    yield w.run(general.binary_normalise, weighted(p, z), 1 / z), p


def pair_sums(w, add, run_complete, add_complete):
    """A pair's sum takes the inverse of the product up to it, and leaves that of the one before."""
    p, q, earlier = w.point(), w.point(), w.new()
    total = w.sum((1, p), (1, q))
    (so_far,) = w.run(pairs.run, (*p, *q, earlier))
    yield w.flat(add, (*p, *q, earlier), 1 / so_far), (*total, 1 / earlier)
    for other, expected in ((q, total), (p, w.sum((2, p)))):
        pair = (*p, *other, earlier)
        so_far, are_opposite = w.flat(run_complete, pair)
        yield [are_opposite], [0]
        yield w.flat(add_complete, pair, 1 / so_far), (*expected, 1 / earlier)
    opposite = (*p, *w.sum((-1, p)), earlier)
    yield w.run(pairs.run, opposite) + w.flat(run_complete, opposite), (0, earlier, 1)
    yield w.flat(add_complete, opposite, 1 / earlier)[2:], [1 / earlier]


@claim()
def affine_pairs(w):
    yield from pair_sums(w, pairs.add, pairs.run_complete, pairs.add_complete)


@claim("binary")
def binary_pairs(w):
    yield from pair_sums(w, pairs.binary_add, pairs.binary_run_complete, pairs.binary_add_complete)


@claim("twisted", minus_one=(0, 1))
def edwards_entry_sums(w):
    edwards_curve(w)
    p, q = w.point(), w.point()
    for formula in (pairs.edwards_sum, pairs.edwards_sum_complete):
        got = w.run(formula, entry_of(w, p, w.new()), entry_of(w, q, w.new()))
        yield is_entry(w, got, w.sum((1, p), (1, q)))


@claim()
def fixed_base_sums(w):
    p, q = w.point(), w.point()
    start = w.run(fixed_sums.start, at(p, w.new()))
    yield is_jacobian(w, w.run(fixed_sums.end, start), p)
    for flag, sign in ((0, 1), (1, -1)):
        total = w.run(fixed_sums.add, start, q, flag)
        yield [total[2] ** 3], [total[3] ** 2]
        yield is_jacobian(w, w.run(fixed_sums.end, total), w.sum((1, p), (sign, q)))


@claim("twisted", minus_one=(0, 1))
def edwards_fixed_base_sums(w):
    edwards_curve(w)
    p, q = w.point(), w.point()
    first, entry = (*extended(p, w.new()), w.one), entry_of(w, q, w.one)
    yield w.run(fixed_sums.edwards_lift, entry[:3]), entry
    for flag, sign in ((0, 1), (1, -1)):
        got = w.run(fixed_sums.edwards_add, first, entry[:3], flag)
        yield is_extended(w, got, w.sum((1, p), (sign, q)))


@claim()
def decompression(w):
    x, y = w.point()
    cubic = w.k["b"], w.k["a"], 0, 1
    for scale in (1, 3):
        w.k |= {"numerator": tuple(scale * each for each in cubic), "denominator": (scale, 0, 0, 0)}
        yield w.run(decoding.y_squared, x), [y * y]
    w.k |= {"value": w.k["a"], "x": w.k["a"], "y": w.k["b"]}
    yield w.run(decoding.constant, x), [w.k["a"]]
    for point, expected in (((w.k["a"], w.k["b"]), 1), ((x, w.k["b"]), 0), ((w.k["a"], y), 0)):
        yield w.run(decoding.is_point, point), [expected]


@claim("binary")
def binary_decompression(w):
    x, y = w.point()
    yield w.run(decoding.binary_slope_equation, x), [(y / x) ** 2 + y / x]


@claim()
def field_operations(w):
    a, b, c = w.new(), w.new(), w.new()
    u, v = a * c - c, b * c
    for formula, arguments, *expected in (
        (field.add, (a, b), a + b),
        (field.sub, (a, b), a - b),
        (field.neg, (a,), -a),
        (field.half, (a,), a / 2),
        (field.mul, (a, b), a * b),
        (field.sqr, (a,), a * a),
        (field.inv, (a,), 1 / a),
        (field.sub_double, (a, b), a - 2 * b),
        (field.sub_sum, (a, b, c), a - b - c),
        (field.triple, (a,), 3 * a),
        (field.triple_half, (a,), 3 * a / 2),
        (field.mul_sub, (a, b, c), a * b - c),
        (field.is_zero, (a,), 0),
        (field.is_zero, (0,), 1),
        (field.mul_unless_one, (a, b, c), a * b),
        (field.mul_unless_one, (a, b, 1), a),
        (field.probe_mul, ((a, b), c), a * c**2, b * c**2),
        (field.probe_sqr, ((a, b),), a**4, b**4),
        (field.probe_mul_sub, ((a, b), c), u * (c - v) - v, (c - v - u) * c),
    ):
        yield w.run(formula, *arguments), expected


@pytest.mark.parametrize(("statement", "form", "constants"), CLAIMS)
def test_it_is_proved(statement, form, constants):
    assert counter_example(statement, form, **constants) is None


def test_every_formula_is_in_some_claim():
    for statement, form, constants in (each.values for each in CLAIMS):
        counter_example(statement, form, quickly=True, **constants)
    modules = pkgutil.walk_packages(ecfast.formulas.__path__, "ecfast.formulas.")
    declared = {
        f"{module.name}.{name}": each.function
        for module in modules
        for name, each in vars(importlib.import_module(module.name)).items()
        if isinstance(each, Formula)
    }
    assert len(declared) > 90
    assert [name for name, function in declared.items() if function not in TRACED] == []


def test_a_formula_outside_its_assumption_is_refuted():
    def general_a(w):
        p = w.point()
        yield is_jacobian(w, w.run(jacobian.double_a0, at(p, w.new())), w.sum((2, p)))

    assert counter_example(general_a).wrong == ["0.0", "0.1"]
