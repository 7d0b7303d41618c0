"""White ink on a clear ground counts like any other, and stays on a clear ground."""

from paircoder import File, Task, pair
from paircoder.records.pictures import open_picture
from tests.endpoint import program
from tests.paircoder.samples import FLAG, from_data_url, run_at

LOGO = FLAG.replace("#2040c8", "#ffffff")
TARGET = File("logo.svg", LOGO.encode())


def test_a_tracing_is_white_where_the_logo_is_and_clear_elsewhere():
    white = File("logo.svg", LOGO.replace("#c82020", "#ffffff").encode())
    run = pair(Task(target=white), model="builtin")
    state = run.finish()
    render = open_picture(run.session.store, state.result.evidence.render)
    assert state.ending.status == "accepted"
    assert (render.getpixel((250, 250)), render.getpixel((5, 5))[3]) == ((255,) * 4, 0)


def test_the_model_sees_it_and_is_told_of_the_ground(endpoint):
    endpoint.script(program(LOGO, "svg"))
    run_at(endpoint, Task(target=TARGET, toolchain="svg"), mode="single").finish()
    (request,) = endpoint.requests
    assert from_data_url(request.pictures[0]).getpixel((5, 5)) == (48, 48, 48)
    assert "What looks dark grey around it is transparent" in request.text
