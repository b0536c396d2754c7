"""Makes a build tree's package and command those of the environment that runs this."""

import sys
import sysconfig
from pathlib import Path

build = Path(sys.argv[1]).resolve()
Path(sysconfig.get_path("purelib"), "ufkit.pth").write_text(f"{build / 'python'}\n")

# A shebang line cannot hold a path with spaces.
command = Path(sysconfig.get_path("scripts"), "ufkit")
command.write_text('#!/bin/sh\nexec "$(dirname "$(readlink -f "$0")")/python" -P -m ufkit "$@"\n')
command.chmod(0o755)
