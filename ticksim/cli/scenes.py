"""ticksim scenes"""

from ticksim.cli.common import JsonOption, print_json, print_table, say


def scenes(json: JsonOption = False) -> None:
    """List the bundled scenes."""
    import tomllib

    from ticksim.files import read_text
    from ticksim.scene.loading import bundled_scenes

    about = {name: tomllib.loads(read_text(path))["about"] for name, path in bundled_scenes().items()}
    if json:
        print_json([{"name": name, "about": text} for name, text in about.items()])
        return
    print_table(("scene", "what it shows"), about.items())
    say("\n'ticksim run NAME' runs one, 'ticksim view NAME' shows it, 'ticksim new NAME' copies it to edit.")
