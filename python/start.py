"""Starts a worker. The arguments are the folders of the packages that its handlers may import."""

import os
import site
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.dirname(__file__))
    for folder in sys.argv[1:]:
        site.addsitedir(folder)

    from quinzee_worker.main import serve

    serve()
