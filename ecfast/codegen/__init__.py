"""From programs to C: a plan is derived first, then an emitter follows it."""
