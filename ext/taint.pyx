"""Under Valgrind, marks a secret as undefined, so that any branch or index on it is an error."""


def conceal(const unsigned char[::1] secret not None):
    taint_request(TAINT_MAKE_SECRET, &secret[0], len(secret))


def errors():
    """Those that Valgrind has seen so far; 0 outside it."""
    return taint_request(TAINT_COUNT_ERRORS, NULL, 0)
