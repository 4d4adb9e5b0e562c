#!/usr/bin/env python3
"""Names no capabilities, and is therefore attachable."""

import json
import os
import sys

if __name__ == "__main__":
    verb = sys.argv[1]
    if verb == "describe":
        with open(os.path.join(os.path.dirname(__file__), "helper")) as helper:
            print([sys.argv, __file__, sys.path[0], helper.read(), sys.stdin.read()])
        sys.exit(7)
    replies = {"init": {"status": "Success"}, "attach": {"status": "Success", "device": "/dev/null"}}
    print(json.dumps(replies.get(verb, {"status": "Not supported"}), indent=2))
