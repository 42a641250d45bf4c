"""Saved builds."""

from ticksim.schematics.placing import read_build

__all__ = ["read_build"]
