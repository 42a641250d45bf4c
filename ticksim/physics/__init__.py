"""The rules that several systems share: collision, rays, fluids, block effects and damage."""
