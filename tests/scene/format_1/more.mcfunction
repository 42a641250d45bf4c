setblock 6 64 0 dirt
