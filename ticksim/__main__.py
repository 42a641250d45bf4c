"""`python -m ticksim`"""

import sys

from ticksim.cli import main

if __name__ == "__main__":
    sys.exit(main())
