import pytest

from paircoder.benchmarks.adapters.webapp1k import WebApp1K
from tests.paircoder.benchmarks.contract import SECRET, Contract, write_rows

pytestmark = pytest.mark.extra


def case(title, status, text):
    return f"""test('{title}', async () => {{
  fetchMock.get('/api/kettle', {status});
  await act(async () => {{ render(<MemoryRouter><App /></MemoryRouter>); }});
  await act(async () => {{ fireEvent.click(screen.getByText('Boil')); }});
  expect(screen.getByText('{text}')).toBeInTheDocument();
}});"""


class TestWebApp1K(Contract):
    name = "webapp1k"
    right = """\
import { useState } from 'react';

export default function App() {
  const [state, setState] = useState('');
  const boil = async () => setState((await fetch('/api/kettle')).ok ? 'Hot' : 'Cold');
  return <><button onClick={boil}>Boil</button><p>{state}</p></>;
}
"""
    wrong = right.replace("'Cold'", "'Hot'")

    def write(self, folder):
        row = {
            "Category": "kitchen",
            "Scenario": SECRET,
            "Success Case 1": case("boils", 200, "Hot"),
            "Failure Case 1": case("is broken", 500, "Cold"),
            "Success Case 2": case("boils later", 202, "Hot"),
            "Failure Case 2": case("is missing", 404, "Cold"),
        }
        write_rows(folder / "dataset.parquet", row)
        return folder


def test_a_checkout_gives_its_duo_tests_as_they_are(tmp_path):
    for name in ("tests/react/kitchen/boil", "duo_tests/react/kitchen/boil_pour"):
        file = tmp_path / f"{name}.test.js"
        file.parent.mkdir(parents=True)
        file.write_text(f"import App from './boil_pour';\n{case('boils', 200, 'Hot')}")
    (problem,) = WebApp1K().read(tmp_path, None)
    assert (problem.id, problem.group, problem.open_book) == ("kitchen/boil_pour", "kitchen", True)
    assert problem.statement.tests.content == file.read_bytes()
    assert list(WebApp1K().read(file, None)) == [problem]
