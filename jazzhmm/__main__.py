"""The process of the `jazzhmm` command. It is tuned as the library never tunes a process that is someone else's."""

import gc
import os

# Python looks for garbage after every 700 new objects. Imports and analyses make many objects and hardly any cycles.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def run() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's threads take time to start, and our arrays are small

    from jazzhmm.cli import main

    try:
        main()
    finally:
        gc.freeze()  # or Python would search all its objects again on the way out


if __name__ == "__main__":
    run()
