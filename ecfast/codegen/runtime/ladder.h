/* One constant-time scalar multiplication: signed odd windows, interleaved over the scalar's parts.
 * It uses no integer wider than 64 bits, so it also runs on 32-bit processors. */

typedef struct {
    int parts;            /* 1, 2 or 4 */
    int splits;           /* whether the parts come from the lattice, which makes them odd */
    int bits;             /* of a part's magnitude */
    int complete_windows; /* the last ones, where a fast addition is not proved safe */
} ladder_plan;

#define ENTRIES (1 << (WINDOW - 1))
#define CALL(name, a, b, c, d) op_##name(0, (void *)(a), (void *)(b), (void *)(c), (void *)(d))

static void wipe(void *memory, size_t size)
{
    memset(memory, 0, size);
    __asm__ volatile("" : : "r"(memory) : "memory");
}

/* All ones for the bit 1, and 0 for 0. */
static uint32_t mask_of(uint32_t bit)
{
    uint32_t mask = -bit;
    ECFAST_BARRIER(mask);
    return mask;
}

/* total += factor * number, modulo 2^(32 size). */
static void add_scaled(uint32_t *total, int size, const uint32_t *number, int count, uint32_t factor)
{
    uint64_t carry = 0;
    for (int i = 0; i < size; i++) {
        carry += (uint64_t)(i < count ? number[i] : 0) * factor + total[i];
        total[i] = (uint32_t)carry;
        carry >>= 32;
    }
}

/* Babai's rounding, with each quotient raised to the parity that makes every part odd. */
static void split_scalar(uint32_t parts[][PART_WORDS], const uint32_t *scalar)
{
    const uint32_t wanted = EVEN_PARITIES ^ ((EVEN_PARITIES ^ ODD_PARITIES) & mask_of(scalar[0] & 1));
    uint32_t product[PRODUCT_WORDS], *quotient = product + SHIFT_WORDS;
    for (int j = 0; j < PARTS; j++) {
        memset(product, 0, sizeof product);
        for (int i = 0; i < SCALAR_WORDS; i++)
            add_scaled(product + i, PRODUCT_WORDS - i, multipliers[j], PRODUCT_WORDS, scalar[i]);
        const uint32_t raise = mask_of((quotient[0] ^ (wanted >> j)) & 1) & 1;
        add_scaled(quotient, PART_WORDS, &raise, 1, 1);
        for (int part = 0; part < PARTS; part++)
            for (int i = 0; i < PART_WORDS; i++)
                add_scaled(parts[part] + i, PART_WORDS - i, vectors[j][part], PART_WORDS, quotient[i]);
    }
    wipe(product, sizeof product);
}

/* P, 3P, 5P, ...; 0 if the point's order is too small for so many, which is public. */
static int fill_row(limb row[][ENTRY_LIMBS], limb *scale, const limb *point, int count)
{
    limb links[ENTRIES][LINK_LIMBS];
    uint64_t failed;
    if (count == 1) {
        CALL(table_single, row[0], point, 0, 0);
        CALL(one, scale, scale, 0, 0);
        return 1;
    }
    CALL(chain_start, links[0], point, 0, 0);
    for (int i = 1; i < count; i++)
        CALL(chain_next, links[i], links[i - 1], 0, 0);
    CALL(table_last, row[count - 1], scale, links[count - 1], 0);
    for (int i = count - 2; i >= 0; i--)
        CALL(table_back, row[i], scale, links[i], scale);
    CALL(field_is_zero, &failed, scale, 0, 0);
    return !failed;
}

static void fill_images(limb table[][ENTRIES][ENTRY_LIMBS], const limb *point, int count)
{
#if PARTS > 1 && HAS_MAP_ENTRY
    for (int i = 0; i < count; i++)
        CALL(map_entry, table[1][i], table[0][i], 0, 0);
#elif PARTS > 1
    limb image[2 * LIMBS], scale[LIMBS] = {0};
    CALL(endomorphism, image, point, 0, 0);
    fill_row(table[1], scale, image, count);
#endif
#if PARTS == 4
    for (int part = 0; part < 2; part++)
        for (int i = 0; i < count; i++)
            CALL(map_entry_second, table[2 + part][i], table[part][i], 0, 0);
#endif
    (void)table, (void)point, (void)count;
}

/* The entry for a digit of (part | 1), which is odd and below 2^window in size. */
static void pick(limb *entry, const limb *row, const uint32_t *part, int window, int at, int is_top)
{
    const int start = 1 + window * at;
    const uint64_t count = (uint64_t)1 << (window - 1);
    const uint64_t pair = part[start >> 5] | (uint64_t)part[(start >> 5) + 1] << 32;
    const uint64_t value = pair >> (start & 31) & (2 * count - 1);
    const uint64_t negative = (value >> (window - 1)) ^ (uint64_t)!is_top;
    const uint64_t index = (value ^ mask_of((uint32_t)negative)) & (count - 1);
    LOOKUP(0, entry, (void *)row, (void *)&index, (void *)&count);
    CALL(negate_if, entry, entry, &negative, 0);
}

/* Replaces the affine point by its multiple, and returns whether that is at infinity. */
static uint64_t ladder(limb *point, const uint32_t *scalar, ladder_plan plan)
{
    limb table[PARTS][ENTRIES][ENTRY_LIMBS], entry[ENTRY_LIMBS], scale[LIMBS] = {0};
    limb total[POINT_LIMBS], less[POINT_LIMBS];
    uint32_t parts[PARTS][PART_WORDS] = {{0}};
    uint64_t at_infinity, was_even = ~scalar[0] & 1;
    int window = WINDOW, top = 0;

    memcpy(parts[0], scalar, SCALAR_WORDS * sizeof *scalar);
    if (plan.splits)
        split_scalar(parts, scalar);
    if (!fill_row(table[0], scale, point, ENTRIES)) {
        window = 1;
        plan.complete_windows = plan.bits;
        fill_row(table[0], scale, point, 1);
    }
    if (plan.parts > 1)
        fill_images(table, point, 1 << (window - 1));

    while (window * (top + 1) < plan.bits)
        top++;
    for (int at = top; at >= 0; at--) {
        for (int i = 0; i < window && at < top; i++)
            CALL(double, total, total, 0, 0);
        for (int part = 0; part < plan.parts; part++) {
            pick(entry, table[part][0], parts[part], window, at, at == top);
            if (at == top && part == 0)
                CALL(lift, total, entry, 0, 0);
            else if (at < plan.complete_windows)
                CALL(add_complete, total, total, entry, 0);
            else
                CALL(add, total, total, entry, 0);
        }
    }
    if (!plan.splits) {
        CALL(negate, entry, table[0][0], 0, 0);
        CALL(add_complete, less, total, entry, 0);
        CALL(select, total, &was_even, less, total);
    }
    CALL(to_affine, point, &at_infinity, total, scale);
    wipe(parts, sizeof parts);
    wipe(entry, sizeof entry);
    wipe(total, sizeof total);
    wipe(less, sizeof less);
    return at_infinity;
}

/* Where a byte of an encoded coordinate lies in its words, counted in bytes. */
static int place_of(int coefficient, int byte)
{
    return (COEFFICIENTS - 1 - coefficient) * 8 * COEFFICIENT_WORDS + COEFFICIENT_BYTES - 1 - byte;
}

static int multiply(uint8_t *out, const uint8_t *scalar, const uint8_t *encoded, ladder_plan plan)
{
    uint64_t words[COEFFICIENTS * COEFFICIENT_WORDS], flag;
    uint32_t k[SCALAR_WORDS] = {0};
    limb point[2 * LIMBS];

    for (int axis = 0; axis < 2; axis++) {
        memset(words, 0, sizeof words);
        for (int c = 0; c < COEFFICIENTS; c++) {
            if (memcmp(encoded, largest_coefficient, COEFFICIENT_BYTES) > 0)
                return -1;
            for (int i = 0; i < COEFFICIENT_BYTES; i++)
                words[place_of(c, i) >> 3] |= (uint64_t)*encoded++ << 8 * (place_of(c, i) & 7);
        }
        CALL(load, point + axis * LIMBS, words, 0, 0);
    }
#if HAS_ENTER
    CALL(enter, point, point, 0, 0);
#endif
    CALL(on_curve, &flag, point, 0, 0);
    if (!flag)
        return -1;

    for (int i = 0; i < SCALAR_BYTES; i++)
        k[i >> 2] |= (uint32_t)scalar[SCALAR_BYTES - 1 - i] << 8 * (i & 3);
    flag = ladder(point, k, plan);
    wipe(k, sizeof k);
#if HAS_ENTER
    CALL(leave, point, point, &flag, 0);
#endif
    for (int axis = 0; axis < 2; axis++) {
        CALL(store, words, point + axis * LIMBS, 0, 0);
        for (int c = 0; c < COEFFICIENTS; c++)
            for (int i = 0; i < COEFFICIENT_BYTES; i++)
                *out++ = (uint8_t)(words[place_of(c, i) >> 3] >> 8 * (place_of(c, i) & 7));
    }
    return (int)flag;
}
