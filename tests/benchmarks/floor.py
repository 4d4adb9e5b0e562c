"""The least that any assessment must do: download these lists, page by page, and parse them."""

import gc
import gzip
import http.client
import json
import ssl
import sys
from pathlib import Path
from urllib.parse import urlsplit


def main(kubeconfig, *paths):
    config = json.loads(Path(kubeconfig).read_text())
    cluster, token = config["clusters"][0]["cluster"], config["users"][0]["user"]["token"]
    tls = ssl.create_default_context(cafile=cluster["certificate-authority"])
    connection = http.client.HTTPSConnection(urlsplit(cluster["server"]).netloc, context=tls)
    gc.disable()
    for path in paths:
        following = ""
        while following is not None:
            headers = {"Authorization": f"Bearer {token}", "Accept-Encoding": "gzip"}
            connection.request("GET", path + following, headers=headers)
            response = connection.getresponse()
            body = gzip.decompress(response.read()) if response.getheader("Content-Encoding") else response.read()
            page = json.loads(body) if response.status == 200 else {}
            following = f"&continue={more}" if (more := page.get("metadata", {}).get("continue")) else None


if __name__ == "__main__":
    main(*sys.argv[1:])
