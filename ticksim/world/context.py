"""esper keeps its current world in module globals. This gives each simulation one of its own."""

import threading
import weakref
from itertools import count

import esper

_numbers = count()
_switching = threading.RLock()


class EsperWorld:
    """A context in which esper's functions act on this world. The world is freed with this object."""

    def __init__(self) -> None:
        self._name = f"ticksim {next(_numbers)}"
        self._outer: list[str] = []
        with self:  # esper makes a world on first entry
            weakref.finalize(self, esper.delete_world, self._name).atexit = False

    def __enter__(self) -> None:
        _switching.acquire()
        self._outer.append(esper.current_world)
        esper.switch_world(self._name)

    def __exit__(self, *exception: object) -> None:
        esper.switch_world(self._outer.pop())
        _switching.release()
