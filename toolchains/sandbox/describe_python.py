"""A user's own Python, of version 3.8 or later, runs this to print the fields of `Interpreter`."""

import json
import site
import sys
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlparse

prefixes = [sys.prefix, sys.base_prefix]
# An environment's link may lead to its base by another path, as those of uv do.
prefixes += [str(Path(home).parent) for home in [getattr(sys, "_home", None)] if home]
user_site = site.getusersitepackages() if site.ENABLE_USER_SITE else ""
site_folders = [*site.getsitepackages(), *filter(None, [user_site])]
own = tuple(prefixes + site_folders)
editable = [folder for folder in sys.path if folder and not folder.startswith(own)]
for folder in site_folders:
    for record in Path(folder).glob("*.dist-info/direct_url.json"):
        source = json.loads(record.read_text("utf-8"))
        if source.get("dir_info", {}).get("editable"):
            editable.append(unquote(urlparse(source["url"]).path))
try:
    matplotlib = metadata.version("matplotlib")
except metadata.PackageNotFoundError:
    matplotlib = ""

fields = {
    "path": sys.executable,
    "version": "{}.{}".format(*sys.version_info),
    "matplotlib": matplotlib,
    "prefixes": prefixes,
    "site_folders": site_folders,
    "user_site": user_site,
    "editable": editable,
}
print("\n" + json.dumps(fields))
