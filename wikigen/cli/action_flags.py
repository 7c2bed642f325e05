"""For the action: the command line, with `$FLAGS` split as a shell would split them and nothing in them run.

xargs cannot do this: on macOS it runs nothing when there are no flags.
"""

import os
import shlex
import sys

from wikigen.cli import main

if __name__ == "__main__":
    try:
        sys.argv += shlex.split(os.environ["FLAGS"])
    except ValueError as error:
        print(
            f"::error::The input `flags` cannot be read ({error}); quote it as in a shell.", file=sys.stderr
        )
        sys.exit(2)
    main()
