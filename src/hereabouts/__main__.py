"""`python -m hereabouts`."""

from hereabouts.cli import main

raise SystemExit(main())
