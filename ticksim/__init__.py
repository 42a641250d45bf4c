"""A bit-exact simulator of Minecraft Java's TNT, explosions and TNT cannons."""
