"""Input past these limits is refused at once. docs/limits.md states them for users."""

FORMULA_LENGTH = 1_000
FORMULA_DEPTH = 40
RUNS = 12
STEPS = 1_000_000
RECORDED_NUMBERS = 60_000_000  # steps x (parameters + 1) x runs
FEATURES = 50
COLUMNS = 1_000
FILE_BYTES = 250_000_000
SCENE_BYTES = 20_000_000
LABEL_LENGTH = 200
COORDINATE = 1e100
PICTURE_SIDE = (160, 8_192)
GENERATED_ROWS = 1_000_000
SEED = 2**32 - 1
ELEVATION = (0, 90)
ZOOM = (0.5, 12.0)
