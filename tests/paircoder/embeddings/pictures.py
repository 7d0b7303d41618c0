import io

from PIL import Image, ImageDraw


def encoded(picture: Image.Image) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, "PNG")
    return buffer.getvalue()


def house(shift: int = 0, ground: str = "white") -> bytes:
    picture = Image.new("RGBA", (240, 240), ground)
    draw = ImageDraw.Draw(picture)
    draw.rectangle((60 + shift, 110, 180 + shift, 210), "tan")
    draw.polygon([(45 + shift, 110), (120 + shift, 40), (195 + shift, 110)], "firebrick")
    draw.rectangle((105 + shift, 155, 135 + shift, 210), "navy")
    return encoded(picture)


FRACTAL = encoded(Image.effect_mandelbrot((240, 240), (-2, -1.5, 1, 1.5), 60))
