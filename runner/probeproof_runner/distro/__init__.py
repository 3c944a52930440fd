"""The guests, and their kernels and libraries from Debian's archive."""
