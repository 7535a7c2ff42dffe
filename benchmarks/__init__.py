"""Speed and memory. No benchmark may write into the team's own database."""

import os

os.environ.pop("FOODRISK_DATABASE_URL", None)
