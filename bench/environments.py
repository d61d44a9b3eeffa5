"""Python environments for the peers, installed from PyPI on first use. Peers that pin DuckDB need one each."""

import subprocess
import sys
import venv
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def environment(name: str, requirements: Sequence[str]) -> Path:
    """Returns the interpreter of an environment that holds the requirements."""
    home = ROOT / ".bench" / "venv" / name
    python = home / "bin" / "python"
    installed = home / "requirements.txt"
    if not installed.exists() or installed.read_text().splitlines() != list(requirements):
        print(f"Installing {', '.join(requirements)}", file=sys.stderr)
        venv.create(home, with_pip=True, clear=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
        installed.write_text("\n".join(requirements))
    return python
