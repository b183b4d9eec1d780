"""Open the window, or run a command. Guarded, because every worker process imports this file again."""

import sys

from workbench.cli import main

if __name__ == "__main__":
    sys.exit(main())
