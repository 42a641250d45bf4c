"""ticksim test"""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from ticksim.cli.common import BAD_INPUT, note, progress, say
from ticksim.errors import TicksimError
from ticksim.wording import counted
from ticksim.workers.cores import usable_cores

if TYPE_CHECKING:
    from ticksim.testing.cases import Case
    from ticksim.testing.running import Outcome


def test(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH", help="Scenes and folders; the present folder if left out."),
    ] = None,
    seeds: Annotated[
        int, typer.Option(min=1, max=10**9, metavar="N", help="Run N seeds, from the scene's own upwards.")
    ] = 1,
    game: Annotated[
        list[str] | None, typer.Option(metavar="VERSION", help="A version, or 'all'. It may be repeated.")
    ] = None,
    update: Annotated[
        bool, typer.Option("--update", help="Record a golden trace beside each scene.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Use at most N cores; all if left out.")
    ] = None,
) -> None:
    """Check scenes against their expectations and golden traces.

    The exit code is 0 if all hold, 1 if one fails, and 2 for bad input or nothing to test.
    """
    from ticksim.testing.running import run_cases

    tally: Counter[str] = Counter()
    cases = [case for path in paths or ["."] for case in _cases(path, game or [], update, tally)]
    runs = sum(seeds if case.expectations else 1 for case in cases)
    with progress("Testing", runs) as advance:
        for case, outcome in run_cases(cases, seeds, jobs or usable_cores(), advance):
            tally[_print(case, outcome, seeds)] += 1
    verdicts = "passed", "failed", "in error", "skipped"
    say(", ".join(f"{tally[verdict]:,} {verdict}" for verdict in verdicts if tally[verdict]))
    raise typer.Exit(BAD_INPUT if tally["in error"] else 1 if tally["failed"] else 0)


def _cases(path: str, games: list[str], update: bool, tally: Counter[str]) -> list[Case]:
    """One bad scene is reported, and does not keep the others from running."""
    from ticksim.testing.cases import cases_of
    from ticksim.testing.finding import scenes_in

    found: list[Case] = []
    errors = []
    for source in map(str, scenes_in(Path(path))) if Path(path).is_dir() else [path]:
        try:
            found += cases_of(source, games, update)
        except TicksimError as error:
            errors.append(str(error))
    cases = [case for case in found if case.expectations or case.golden]
    if not cases and not errors:
        errors.append(
            f"{path}: nothing to test; add [[expect]] entries, or record a golden trace with --update"
        )
    elif cases:
        for case in found:
            if not (case.expectations or case.golden):
                say(f"skip  {case.source} [{case.scene.game}]: no expectations and no golden trace")
                tally["skipped"] += 1
    for message in errors:
        note(f"error: {message}")
    tally["in error"] += len(errors)
    return cases


def _print(case: Case, outcome: Outcome, seeds: int) -> str:
    title = f"{case.source} [{case.scene.game}]"
    if outcome.error:
        note(f"error: {title}: {outcome.error}")
        return "in error"
    facts = [counted(case.expectations, "expectation")] if case.expectations else []
    if case.golden and case.records:
        is_refused = outcome.failed_seed == case.scene.seed
        facts.append("no golden trace was recorded" if is_refused else f"recorded {case.golden.name}")
    elif case.golden:
        facts.append("golden trace")
    if outcome.runs > 1:
        facts.append(outcome.reliability)
    elif seeds > 1:
        facts.append(f"seed {case.scene.seed} only, as other seeds need expectations")
    if outcome.failed_seed is None:
        say(f"ok    {title}: {', '.join(facts)}")
        return "passed"
    say(f"FAIL  {title}: {', '.join(facts)}")
    say(indent(case.report(outcome.failed_seed, outcome.failures), " " * 6))
    return "failed"
