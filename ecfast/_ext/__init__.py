"""The Cython modules of ext/ are installed here, beside their stubs."""
