"""Published formulas as plain functions, for the tests to share.

The complete ones are Algorithms 1 to 9 of Renes, Costello and Batina, "Complete addition formulas
for prime order elliptic curves" (Eurocrypt 2016), in projective coordinates, with several of their
steps on a line. The co-Z ones are Meloni's and those of Goundar, Joye and Miyaji, in Jacobian
coordinates.
"""

from functools import cache

import ecfast


def _products(X1, Y1, Z1, X2, Y2, Z2):
    xx, yy, zz = X1 * X2, Y1 * Y2, Z1 * Z2
    xy = (X1 + Y1) * (X2 + Y2) - (xx + yy)
    xz = (X1 + Z1) * (X2 + Z2) - (xx + zz)
    yz = (Y1 + Z1) * (Y2 + Z2) - (yy + zz)
    return xx, yy, zz, xy, xz, yz


def _mixed_products(X1, Y1, Z1, X2, Y2):
    xx, yy = X1 * X2, Y1 * Y2
    return xx, yy, Z1, (X1 + Y1) * (X2 + Y2) - (xx + yy), X2 * Z1 + X1, Y2 * Z1 + Y1


def _thrice(value):
    return value + value + value


def _sum(xy, yz, minus, plus, slope, rest):
    return xy * minus - yz * rest, plus * minus + slope * rest, yz * plus + xy * slope


def _general(xx, yy, zz, xz, a, b3):
    shift, azz = a * xz + b3 * zz, a * zz
    return yy - shift, yy + shift, _thrice(xx) + azz, b3 * xz + a * (xx - azz)


def _minus_three(xx, yy, zz, xz, b):
    shift, zz3 = _thrice(xz - b * zz), _thrice(zz)
    return yy + shift, yy - shift, _thrice(xx) - zz3, _thrice(b * xz - zz3 - xx)


def _zero(xx, yy, zz, xz, b3):
    shift = b3 * zz
    return yy - shift, yy + shift, _thrice(xx), b3 * xz


def _added(products, middle, *constants):
    xx, yy, zz, xy, xz, yz = products
    return _sum(xy, yz, *middle(xx, yy, zz, xz, *constants))


def _doubled(X, Y, Z, middle, *constants):
    yy, xy, yz = Y**2, 2 * (X * Y), 2 * (Y * Z)
    minus, plus, slope, rest = middle(X**2, yy, Z**2, 2 * (X * Z), *constants)
    return xy * minus - yz * rest, plus * minus + slope * rest, 2 * (2 * (yz * yy))


def rcb_add(X1, Y1, Z1, X2, Y2, Z2, a, b3):
    return _added(_products(X1, Y1, Z1, X2, Y2, Z2), _general, a, b3)


def rcb_madd(X1, Y1, Z1, X2, Y2, a, b3):
    return _added(_mixed_products(X1, Y1, Z1, X2, Y2), _general, a, b3)


def rcb_double(X1, Y1, Z1, a, b3):
    return _doubled(X1, Y1, Z1, _general, a, b3)


def rcb_add_3(X1, Y1, Z1, X2, Y2, Z2, b):
    return _added(_products(X1, Y1, Z1, X2, Y2, Z2), _minus_three, b)


def rcb_madd_3(X1, Y1, Z1, X2, Y2, b):
    return _added(_mixed_products(X1, Y1, Z1, X2, Y2), _minus_three, b)


def rcb_double_3(X1, Y1, Z1, b):
    return _doubled(X1, Y1, Z1, _minus_three, b)


def rcb_add_0(X1, Y1, Z1, X2, Y2, Z2, b3):
    return _added(_products(X1, Y1, Z1, X2, Y2, Z2), _zero, b3)


def rcb_madd_0(X1, Y1, Z1, X2, Y2, b3):
    return _added(_mixed_products(X1, Y1, Z1, X2, Y2), _zero, b3)


def rcb_double_0(X1, Y1, Z1, b3):
    yy, bzz = Y1**2, b3 * Z1**2
    yy8, minus = 2 * (2 * (2 * yy)), yy - _thrice(bzz)
    return 2 * (minus * (X1 * Y1)), minus * (yy + bzz) + bzz * yy8, Y1 * Z1 * yy8


def zaddu(X1, Y1, X2, Y2, Z):
    """P + Q, and P at the same z."""
    run, rise = X1 - X2, Y1 - Y2
    square = run**2
    first, second = X1 * square, X2 * square
    y, z = Y1 * (first - second), Z * run
    x3 = rise**2 - first - second
    return x3, rise * (first - x3) - y, z, first, y, z


def zaddc(X1, Y1, X2, Y2, Z):
    """P + Q and P - Q, at one z."""
    x3, y3, z, first, y, _ = zaddu(X1, Y1, X2, Y2, Z)
    rise = Y1 + Y2
    x4 = rise**2 - first - X2 * (X1 - X2) ** 2
    return x3, y3, z, x4, rise * (first - x4) - y, z


def dblu(X1, Y1, a):
    """2P, and P at the same z, from an affine P."""
    yy = Y1**2
    slope, x, y, z = 3 * X1**2 + a, 4 * (X1 * yy), 8 * yy**2, 2 * Y1
    x3 = slope**2 - 2 * x
    return x3, slope * (x - x3) - y, z, x, y, z


def jacobian_add(X1, Y1, Z1, X2, Y2, Z2):
    x, y = X1 * Z2**2, Y1 * Z2**3
    run, rise = X2 * Z1**2 - x, Y2 * Z1**3 - y
    x3 = rise**2 - run**3 - 2 * x * run**2
    return x3, rise * (x * run**2 - x3) - y * run**3, Z1 * Z2 * run


def brier_joye(X1, Y1, Z1, X2, Y2, Z2, a):
    """The unified projective addition, which fails where y1 = -y2."""
    u1, u2, z = X1 * Z2, X2 * Z1, Z1 * Z2
    total, run = u1 + u2, Y1 * Z2 + Y2 * Z1
    rise, f = total**2 - u1 * u2 + a * z**2, z * run
    g = total * run * f
    w = rise**2 - g
    return 2 * f * w, rise * (g - 2 * w) - (run * f) ** 2, 2 * f**3


def edwards_unified(X1, Y1, Z1, T1, X2, Y2, Z2, T2, a, d):
    tt, zz = d * T1 * T2, Z1 * Z2
    x, y = X1 * Y2 + Y1 * X2, Y1 * Y2 - a * X1 * X2
    return x * (zz - tt), y * (zz + tt), (zz - tt) * (zz + tt), x * y


def edwards_dedicated(X1, Y1, Z1, T1, X2, Y2, Z2, T2, a):
    x, y = T1 * Z2 + Z1 * T2, T1 * Z2 - Z1 * T2
    x_over, y_over = Y1 * Y2 + a * X1 * X2, X1 * Y2 - Y1 * X2
    return x * y_over, y * x_over, x_over * y_over, x * y


def edwards_projective(X1, Y1, Z1, X2, Y2, Z2, a, d):
    zz, e = Z1 * Z2, d * X1 * X2 * Y1 * Y2
    f, g = zz**2 - e, zz**2 + e
    return zz * f * (X1 * Y2 + Y1 * X2), zz * g * (Y1 * Y2 - a * X1 * X2), f * g


def ladder_step(X1, X2, Z2, X3, Z3, a24):
    """Montgomery's 2P and P + Q, from an affine Q - P."""
    plus, minus = X2 + Z2, X2 - Z2
    first, second = (X3 - Z3) * plus, (X3 + Z3) * minus
    pp, mm = plus**2, minus**2
    gap = pp - mm
    return pp * mm, gap * (mm + a24 * gap), (first + second) ** 2, X1 * (first - second) ** 2


_STATEMENTS = {
    rcb_add: ("shortw/projective", "addition"),
    rcb_madd: ("shortw/projective", "addition"),
    rcb_double: ("shortw/projective", "doubling"),
    rcb_add_3: ("shortw/projective-3", "addition"),
    rcb_madd_3: ("shortw/projective-3", "addition"),
    rcb_double_3: ("shortw/projective-3", "doubling"),
    rcb_add_0: ("shortw/projective-0", "addition"),
    rcb_madd_0: ("shortw/projective-0", "addition"),
    rcb_double_0: ("shortw/projective-0", "doubling"),
    zaddu: ("shortw/jacobian", "zaddu"),
    zaddc: ("shortw/jacobian", "zaddc"),
    dblu: ("shortw/jacobian", "dblu"),
    jacobian_add: ("shortw/jacobian", "addition"),
    brier_joye: ("shortw/projective", "addition"),
    edwards_unified: ("twisted/extended", "addition"),
    edwards_dedicated: ("twisted/extended", "addition"),
    edwards_projective: ("twisted/projective", "addition"),
    ladder_step: ("montgom/xz", "ladder"),
}


@cache
def stated(function):
    """One of the functions above as a formula, which is proved only once."""
    return ecfast.formula(*_STATEMENTS[function])(function)
