"""Small programs and pictures for the engine's tests."""

import base64
import io

from PIL import Image, ImageDraw

from paircoder import File, Settings, Task, pair
from tests.endpoint import MODEL

BARS = "import matplotlib.pyplot as plt\n\nplt.bar(['a', 'b'], [3, 5])\nplt.show()\n"
HELLO = "print('hello')\n"
CRASH = "total = 1\nprint(total / 0)\n"


def svg(*shapes):
    frame = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 120 80">'
    return f"{frame}\n{''.join(shapes)}\n</svg>\n"


SQUARE = '<rect x="10" y="10" width="40" height="40" fill="#c82020"/>'
BAR = '<rect x="70" y="30" width="40" height="40" fill="#2040c8"/>'
FLAG = svg(SQUARE, BAR)


def flag(paper="white"):
    """What `FLAG` draws."""
    image = Image.new("RGBA", (120, 80), paper)
    ImageDraw.Draw(image).rectangle((10, 10, 49, 49), fill="#c82020")
    ImageDraw.Draw(image).rectangle((70, 30, 109, 69), fill="#2040c8")
    return image


def encoded(image, file_format="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, file_format, **options)
    return buffer.getvalue()


def as_data_url(image):
    return "data:image/png;base64," + base64.b64encode(encoded(image)).decode()


def from_data_url(url):
    return Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))


GREET = Task(prompt="Print a greeting.", toolchain="python")
DRAW = Task(target=File("flag.png", encoded(flag())), toolchain="svg")


def run_at(endpoint, task=GREET, **settings):
    return pair(task, model=MODEL, api_base=endpoint.url, settings=Settings(**settings))


def events_of(run, kind):
    return [entry.event for entry in run.session.log if isinstance(entry.event, kind)]
