"""Precomputation: the entries that a ladder adds. Each function sets work.scale."""

from libc.string cimport memcpy

from ecfast._ext.ladders.base cimport Operations, input_point, take
from ecfast._ext.table cimport MAX_LANES, call2, call3, call4, test


cdef bint odd_multiples(Work *work, char *entries, int count, int dimension) noexcept nogil:
    """Rows of P, 3P, 5P, ...: for each input point, its row and then its images'.

    False means that a point's order is too small for so many. That depends on the points
    alone, and never happens for a count of 1. Takes `count` links.
    """
    cdef const Operations *ops = work.ops
    cdef size_t row_bytes = count * ops.entry_bytes, size = ops.entry_bytes
    cdef char *links = take(work, count * ops.link_bytes)
    cdef char *point = take(work, 2 * ops.element_bytes)
    cdef char *scale = take(work, ops.element_bytes)
    cdef char *row
    for number in range(work.point_count):
        row = entries + number * dimension * row_bytes
        if number and ops.rescale.function:
            # Both rows need one z: this point starts from the first's, which then follows.
            call3(&ops.rescale, point, input_point(work, number), work.scale)
            if not one_row(ops, row, scale, point, count, links):
                return False
            for i in range(count):
                call3(&ops.rescale, entries + i * size, entries + i * size, scale)
            call3(&ops.field_mul, work.scale, work.scale, scale)
        elif not one_row(ops, row, work.scale, input_point(work, number), count, links):
            return False
    for number in range(work.point_count if dimension > 1 else 0):
        row = entries + number * dimension * row_bytes
        if ops.map_entry.function:
            for i in range(count):
                call2(&ops.map_entry, row + row_bytes + i * size, row + i * size)
        else:
            call2(&ops.endomorphism, point, input_point(work, number))
            one_row(ops, row + row_bytes, scale, point, count, links)
        for i in range(2 * count if dimension == 4 else 0):
            call2(&ops.map_entry_second, row + 2 * row_bytes + i * size, row + i * size)
    return True


cdef bint one_row(
    const Operations *ops, char *row, char *scale, const char *point, int count, char *links
) noexcept nogil:
    cdef size_t entry = ops.entry_bytes, link = ops.link_bytes
    cdef int i
    if count == 1:
        call2(&ops.table_single, row, point)
        call2(&ops.one, scale, scale)
        return True
    call2(&ops.chain_start, links, point)
    for i in range(1, count):
        call2(&ops.chain_next, links + i * link, links + (i - 1) * link)
    call3(&ops.table_last, row + (count - 1) * entry, scale, links + (count - 1) * link)
    for i in range(count - 2, -1, -1):
        call4(&ops.table_back, row + i * entry, scale, links + i * link, scale)
    return not test(&ops.field_is_zero, scale)


cdef void pair(Work *work, char *entries, int count, uint64_t *negate_image) noexcept nogil:
    """The first `count` (2 or 4) of P, P + Q, Q and P - Q, in room for four.

    Q is the image of P, negated by a secret flag if one is given.
    """
    cdef const Operations *ops = work.ops
    cdef size_t size = ops.entry_bytes
    cdef char *first = take(work, size)
    cdef char *image = take(work, size)
    cdef char *sums = take(work, 2 * ops.point_bytes)
    call2(&ops.table_single, first, work.points)
    if ops.map_entry.function:
        call2(&ops.map_entry, image, first)
    else:
        call2(&ops.endomorphism, sums, work.points)
        call2(&ops.table_single, image, sums)
    if negate_image:
        call3(&ops.negate_if, image, image, negate_image)
    if ops.table_pair.function:
        call4(&ops.table_pair, entries, work.scale, first, image)
        return
    memcpy(entries, first, size)
    memcpy(entries + 2 * size, image, size)
    for i in range(count // 2):
        if i:
            call2(&ops.negate, image, image)
        call2(&ops.lift, sums + i * ops.point_bytes, first)
        call3(&ops.add, sums + i * ops.point_bytes, sums + i * ops.point_bytes, image)
    call2(&ops.one, work.scale, work.scale)
    to_entries(work, entries + size, 2 * size, sums, count // 2)


cdef void cube(Work *work, char *entries, const uint64_t *negate_images) noexcept nogil:
    """P plus each of the eight subsets of its three images, which secret flags may negate."""
    cdef const Operations *ops = work.ops
    cdef size_t size = ops.entry_bytes, point = ops.point_bytes
    cdef char *points = take(work, 8 * point)
    odd_multiples(work, entries, 1, 4)
    call2(&ops.lift, points, entries)
    for axis in range(3):
        image = entries + (axis + 1) * size
        call3(&ops.negate_if, image, image, negate_images + axis * MAX_LANES)
        for i in range(1 << axis):
            call3(&ops.add, points + ((1 << axis) + i) * point, points + i * point, image)
    to_entries(work, entries, size, points, 8)


cdef void sign_aligned_windows(Work *work, char *entries, int window) noexcept nogil:
    """Grow (P, P + Q) to the 2^(2 window - 1) entries of a wider window, starting with P.

    A column more turns each T into 2T - P, 2T - (P + Q), 2T + P and 2T + (P + Q). No addition
    fails if the lattice has no vector within 2^window. Takes two blocks for each entry.
    """
    cdef const Operations *ops = work.ops
    cdef size_t size = ops.entry_bytes, point = ops.point_bytes
    cdef int count = 2, i, j
    cdef char *points = take(work, point << (2 * window - 1))
    cdef char *twice = take(work, point)
    memcpy(entries + 2 * size, entries, 2 * size)
    for i in range(2):
        call2(&ops.lift, points + i * point, entries + i * size)
        call2(&ops.negate, entries + i * size, entries + i * size)
    for _ in range(window - 1):
        for i in range(count - 1, -1, -1):
            call2(&ops.double_1, twice, points + i * point)
            for j in range(4):
                call3(&ops.add, points + (4 * i + j) * point, twice, entries + j * size)
        count *= 4
    to_entries(work, entries, size, points, count)


cdef void to_entries(
    Work *work, char *entries, size_t stride, const char *points, int count
) noexcept nogil:
    """Each point is scaled by the product of the others' z, and for affine entries by the
    inverse of the product of all."""
    cdef const Operations *ops = work.ops
    cdef size_t element = ops.element_bytes, point = ops.point_bytes
    cdef int i
    if ops.to_entry.function:
        for i in range(count):
            call2(&ops.to_entry, entries + i * stride, points + i * point)
        return
    cdef char *before = take(work, (count + 1) * element)
    cdef char *after = before + count * element
    call2(&ops.one, before, before)
    for i in range(count):
        call3(&ops.times_z, before + (i + 1) * element, points + i * point, before + i * element)
    if ops.rescale.function:
        call3(&ops.field_mul, work.scale, work.scale, after)
        call2(&ops.one, after, after)
    else:
        call2(&ops.field_inv, after, after)
    for i in range(count - 1, -1, -1):
        call3(&ops.field_mul, before + i * element, before + i * element, after)
        call3(&ops.normalise, entries + i * stride, points + i * point, before + i * element)
        if i:
            call3(&ops.times_z, after, points + i * point, after)
