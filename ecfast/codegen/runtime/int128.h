/* The double words of a 64-bit processor. Code for a 32-bit one does without this file. */
#if !defined(ECFAST_HAS_DOUBLE_WORDS) && defined(__SIZEOF_INT128__)
#define ECFAST_HAS_DOUBLE_WORDS
__extension__ typedef __int128 ecfast_signed_double;
__extension__ typedef unsigned __int128 ecfast_double;
#endif
