"""Print the service's OpenAPI description, for scripts/check-app."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from eloworld import open_database
from eloworld.web.service import create_app

with TemporaryDirectory() as folder, open_database(Path(folder, "empty.db"), create=True) as empty:
    print(json.dumps(create_app(empty).openapi()))
