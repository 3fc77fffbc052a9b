"""Platforms other than this machine on which exported kernels are built, run and measured."""
