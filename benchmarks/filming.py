"""A page's work on a file, with no server: writes the film, and prints the seconds that it took.

It ends as the command line does: with status 2 for a refusal.
"""

import sys
import time
from pathlib import Path

from chalkstep.inputs.link import read_query
from chalkstep.inputs.reader import read_table
from chalkstep.running.catalogue import PAGES
from chalkstep.running.film import render
from chalkstep.running.run import Refused, run
from chalkstep.running.scene import Scene


def main(page: str, table: str, settings: str, output: str) -> int:
    data = read_table(Path(table).read_bytes(), table).checked()
    start = time.process_time()
    scene = Scene.of(PAGES[page], data).patched(read_query(settings))
    result = run(scene.page, scene.data, scene.settings)
    Path(output).write_bytes(render(result, scene.settings).content)
    print(time.process_time() - start)
    return 2 if isinstance(result, Refused) else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
