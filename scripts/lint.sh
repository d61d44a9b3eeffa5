#!/usr/bin/env bash
# Linters on all code; type checkers on the source alone.
set -euo pipefail

npx biome check .
npx tsc --noEmit --emitDeclarationOnly false
npx tsc -p src/console

tools=.venv/lint/bin
if [ ! -x $tools/mypy ]; then
  python3 -m venv .venv/lint
  $tools/pip install --quiet "ruff==0.17.8" "mypy==2.5.0" numpy
fi
$tools/ruff check .
$tools/ruff format --check .
$tools/mypy
