"""`python -m graybench`, which is how the launchers in scripts/ start the tools."""

import sys

from graybench.cli import main

sys.exit(main())
