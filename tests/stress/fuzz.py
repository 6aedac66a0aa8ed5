"""Feed one of our parsers with atheris: python tests/stress/fuzz.py PARSER [libFuzzer's options]

Whatever is accepted must also run and be saved. Anything but an InputError is a fault.
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["gdstudio"], exclude=["gdstudio.engine.kernel"]):
    import gdstudio
    from gdstudio.assets_folder import ASSETS
    from gdstudio.engine.methods import METHODS
    from gdstudio.expr.functions import FUNCTIONS
    from gdstudio.expr.transcribe import as_latex
    from gdstudio.scene.file import load
    from gdstudio.scene.presets import presets

SAMPLES = Path(__file__).parents[1] / "scene" / "samples"
FOLDER = Path(tempfile.mkdtemp(prefix="gdstudio-fuzz-"))
SHORT = {"steps": 3, "epsilon": 0.01}


def text_of(data):
    return data.decode(errors="replace")


def file_of(data, name):
    (FOLDER / name).write_bytes(data)
    return FOLDER / name


def formula(data):
    result = gdstudio.run(formula=text_of(data), methods="gd:lr=0.1", **SHORT)
    for term in result.problem.written():
        as_latex(term)
    return result


TARGETS = {
    "formula": formula,
    "rule": lambda data: gdstudio.run("bowl", methods=[{"rule": text_of(data), "lr": 0.1}], **SHORT),
    "spec": lambda data: gdstudio.run("line-points", methods=["gd:lr=0.1", text_of(data)], **SHORT),
    "scene": lambda data: gdstudio.run(file_of(data, "scene.toml"), **SHORT),
    "table": lambda data: gdstudio.run(file_of(data, "table.csv"), methods="gd:lr=0.1", **SHORT),
}
SEEDS = {
    "formula": [
        *(each.statement["problem"]["formula"] for each in presets("functions").values()),
        *(f"f(x, y) = {name}(x) − |y|²·√2 / \\frac{{1}}{{π}}" for name in FUNCTIONS),
    ],
    "rule": [
        *(each.text for each in METHODS.values()),
        "θ_{t+1} ← θ_t − α ∇f(θ_t) + β (θ_t − θ_{t−1})",
        "m_0 = 1\nm_t = \\beta_1 m_{t-1} + g_t  # note\nd = lr*\\hat{m}_t",
    ],
    "spec": [
        *METHODS,
        'adam:lr=0.1,beta1=0.8,batch=4,noise=1,schedule=cosine,label="a=b",start=1,2,fork=1@2',
    ],
    "scene": [path.read_text(encoding="utf-8") for path in SAMPLES.glob("*.toml")],
    "table": [
        *(path.read_text(encoding="utf-8")[:300] for path in (ASSETS / "datasets").glob("*.csv")),
        'Report\n\n"a";b;date\n1,5 €;2 %;2020-01-02\nNA;(3);2020-02-03\n1.000,5;4;2021-01-01\nTotal;9;\n',
    ],
}


def try_one(data):
    with suppress(gdstudio.InputError):
        result = TARGETS[sys.argv[1]](data)
        saved = gdstudio.save(result, FOLDER / "saved.toml")
        try:
            load(saved)
        except gdstudio.InputError as error:
            raise AssertionError("what was saved does not open") from error


(corpus := FOLDER / "corpus").mkdir()
for number, seed in enumerate(SEEDS[sys.argv[1]]):
    (corpus / str(number)).write_text(seed, encoding="utf-8")
gdstudio.run("penguins")  # the engine may take longer to compile than an input is allowed
atheris.Setup([sys.argv[0], str(corpus), "-timeout=20", *sys.argv[2:]], try_one)
atheris.Fuzz()
