"""The operations of a microcontroller, where flash and stack count as much as time.

Each operation is a run of calls to shared step functions. It is made for the way in which its
caller's blocks overlap, and keeps its other values in scratch elements that the caller lends it.
"""
