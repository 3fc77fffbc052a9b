/* The primitives of a ladder's program, by name, for the executor to bind. */
#include "table.h"

#include "int128.h"
#include "words.h"

#include "scalars.h"
#include "scalars_vartime.h"

#include "scalars_tau.h"
#include "scalars_tau_vartime.h"

#define ECFAST_NAMED(name) {#name, scalar_##name, {0}}

static const ecfast_operation ecfast_primitives[] = {
    ECFAST_NAMED(copy),
    ECFAST_NAMED(clear),
    ECFAST_NAMED(add),
    ECFAST_NAMED(subtract),
    ECFAST_NAMED(multiply),
    ECFAST_NAMED(bitwise_and),
    ECFAST_NAMED(bitwise_or),
    ECFAST_NAMED(bitwise_xor),
    ECFAST_NAMED(shift_right),
    ECFAST_NAMED(split),
    ECFAST_NAMED(digits),
    ECFAST_NAMED(changes),
    ECFAST_NAMED(signed_digits),
    ECFAST_NAMED(sign_aligned),
    ECFAST_NAMED(tau_digits),
    ECFAST_NAMED(fetch_vartime),
    ECFAST_NAMED(naf_vartime),
    ECFAST_NAMED(columns_vartime),
    ECFAST_NAMED(tau_naf_vartime),
};

enum { ECFAST_PRIMITIVES = sizeof ecfast_primitives / sizeof *ecfast_primitives };
