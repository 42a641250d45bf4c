"""How many TNT reach a target."""
