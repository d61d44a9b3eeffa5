"""Starts a worker. Its argument is a JSON object that says where its packages and imports are, and if it has a gate."""

import json
import os
import site
import sys

if __name__ == "__main__":
    setup = json.loads(sys.argv.pop())
    sys.path.insert(0, os.path.dirname(__file__))
    before_packages = len(sys.path)
    if "packages" in setup:
        site.addsitedir(setup["packages"])
    # A namespace that a package has set up, such as `snowflake`, takes in the imports only if the path changes later.
    if "imports" in setup:
        folder = sys._xoptions["snowflake_import_directory"] = setup["imports"] + "/"
        archives = [folder + name for name in sorted(os.listdir(folder)) if name.endswith((".zip", ".whl"))]
        sys.path[before_packages:before_packages] = [folder, *archives]

    from quinzee_worker.main import serve

    serve(setup["hasGate"])
