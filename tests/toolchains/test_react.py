import textwrap

import pytest

from paircoder import Task, check
from paircoder.inputs.files import File
from tests.toolchains.helpers import RED, picture, run, said, share
from tests.toolchains.samples import samples
from toolchains import InputError, Tally
from toolchains.react import JEST

pytestmark = pytest.mark.extra

SMALL = (320, 200)
BOX = '<div style={{ height: "100vh", background: "#f00" }} />'


def jest_file(body):
    head = 'import { render, screen } from "@testing-library/react";\nimport App from "./App";\n'
    return (head + textwrap.dedent(body)).encode()


@pytest.mark.parametrize(
    "program",
    [
        f"const Box = () => {BOX};\nfunction App() {{ React.useState(); return <Box />; }}",
        f'import {{ createRoot }} from "react-dom/client";\n'
        f'createRoot(document.getElementById("root")).render({BOX});',
        f'import {{ Link }} from "react-router-dom";\n'
        f'export const Menu = () => <Link to="/a">{BOX}</Link>;',
    ],
    ids=["only defines App", "mounts itself", "needs a Router"],
)
def test_module_is_shown_however_it_offers_its_component(program):
    result = run("react", program, size=SMALL)
    assert (said(result), share(picture(result), RED)) == ("", 1)


def test_what_cannot_be_imported_is_named_with_its_line():
    program = 'import { Star } from "lucide-react";\nimport Card from "./Card";\n<Star {...Card} />'
    package, file = run("react", program).errors
    assert (package.line, file.line) == (1, 2)
    assert package.message.startswith("The package lucide-react is not installed. There are only")
    assert file.message == "There is no file ./Card. The program must be one module."


def test_warnings_of_react_have_the_programs_lines_and_effects_have_run():
    program = """\
        import { useEffect, useState } from "react";
        import "./App.css";
        export default function App() {
          const [rows, setRows] = useState([]);
          useEffect(() => { fetch("data.json").then((r) => r.json()).then(setRows) }, []);
          return rows.map((row) => <p>{row}</p>);
        }
    """
    result = run("react", program, {"data.json": b'["a", "b"]'}, size=SMALL)
    keys, styles = map(str, result.diagnostics)
    assert keys.startswith("warning, line 3: In the console: Each child in a list")
    assert styles == "error, line 2: There is no ./App.css. Use a <style> element."
    assert result.output == ""


def test_error_inside_react_is_put_down_to_the_component():
    program = """\
        import { useState } from "react";
        export default function App() {
          const [user] = useState({ name: "Ada" });
          return <p>{user}</p>;
        }
    """
    (error,) = run("react", program, size=SMALL).diagnostics
    assert "Objects are not valid as a React child" in error.message
    assert error.line == 2


def test_each_failing_test_has_its_name_and_what_was_expected_and_found():
    program = """\
        import ReactDOM from "react-dom/client";
        function App({ user = { name: "Ada" } }) {
          return <h1 style={{ margin: 0 }}>{user.name}</h1>;
        }
        const root = ReactDOM.createRoot(document.getElementById("root"));
        root.render(<App />);
    """
    tests = jest_file("""
        test("greets", () => { render(<App />); screen.getByText("Ada"); });
        test.skip("waves", () => {});
        describe("heading", () => test("is polite", () => {
          expect(render(<App />).container.textContent).toBe("Dear Ada");
        }));
        test("has a button", () => {
          render(<App />).getByRole("button");
        });
        test("needs no user", () => {
          render(<App user={null} />);
        });
    """)
    result = run("react", program, {JEST.path: tests}, size=SMALL)
    assert result.tests == Tally(passed=1, total=4)
    polite, button, no_user = result.diagnostics
    assert polite.message.startswith("Test “heading is polite”, at `expect(render(")
    assert polite.message.endswith('Expected: "Dear Ada"\nReceived: "Ada"')
    assert button.message.endswith('role "button"\nThe page holds: <div><h1>Ada</h1></div>')
    assert no_user.message.endswith("Cannot read properties of null (reading 'name')")
    assert no_user.line == 3
    assert "png" in result.artifacts


def test_component_that_shows_nothing_by_itself_passes_on_its_tests(at_level):
    program = b"""
        import { useEffect, useState } from "react";
        import { Link } from "react-router-dom";
        export default function App() {
          const [post, setPost] = useState();
          useEffect(() => { fetch("/api/post").then((r) => r.json()).then(setPost) }, []);
          return post ? <Link to="/post">{post.title}</Link> : null;
        }
    """
    tests = b"""
        import { act, render, screen } from "@testing-library/react";
        import fetchMock from "fetch-mock";
        import { MemoryRouter } from "react-router-dom";
        import App from "./latestPost";
        afterEach(() => { fetchMock.reset(); fetchMock.restore(); });
        test("links to the post", async () => {
          fetchMock.get("/api/post", { title: "Tides" });
          await act(async () => { render(<MemoryRouter><App /></MemoryRouter>); });
          expect(screen.getByText("Tides")).toBeInTheDocument();
        }, 60000);
    """
    at_level("landlock")
    evidence = check(Task(code=File("App.jsx", program), tests=File("post.test.js", tests)))
    assert (evidence.ok, evidence.tests) == (True, Tally(passed=1, total=1))
    assert "Shown by itself in a browser: Uncaught TypeError: Failed to fetch" in said(evidence)
    assert "shows nothing" in evidence.facts[0]
    assert evidence.render is None


def test_tests_that_cannot_be_read_fail_the_run():
    result = run("react", samples("react").good, {JEST.path: jest_file("test(")}, size=SMALL)
    assert said(result).startswith("error: The tests did not run: SyntaxError: tests.jsx: ")
    assert result.tests is None


def test_tests_must_import_the_component():
    JEST.check('const App = require("../src/program");')
    with pytest.raises(InputError, match="import App from"):
        JEST.check('import React from "react";')


def test_jest_cannot_write_outside_its_folder(at_level, home):
    file = home / "left.txt"
    tests = jest_file(f'test("writes", () => require("fs").writeFileSync({str(file)!r}, "!"));')

    def writes(level):
        at_level(level)
        assert run("react", samples("react").good, {JEST.path: tests}, size=SMALL).tests.total == 1
        return file.exists()

    assert [writes("landlock"), writes("none")] == [False, True]
