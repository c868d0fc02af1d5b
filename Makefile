# Each target first installs what it needs into .venv. ARGS goes to its command.
# `run` and `teleop` take HAND=dexterous, or HAND=path/to/hand.yaml.
# PYTHON=python3.12 chooses the Python, and WITH_UV=1 installs with uv, which is quicker.
# .ci/run is `test` and `lint`, with the system packages and weights that they need.
.PHONY: run teleop test test-all test-oldest test-lerobot lint setup bench figures reference weights up
EXTRAS = test,cad,bags,xlsx,parquet,mesh,plot,view,video,learn,sweep,hardware,vision
SPEC = $(if $(HAND),$(or $(wildcard config/$(HAND).yaml),$(HAND)))
SPEC_FLAG = $(if $(SPEC),--spec "$(SPEC)")

# Tests run in three processes, whose linear algebra would only fight over the cores.
test test-all test-oldest: export OMP_NUM_THREADS = 1

# The node, playing a routine, and its live view. PORT=9000 moves the view.
run:
	@scripts/in-venv view
	@if [ "$$(cat .venv/ros)" = none ]; then \
		echo "Showing the hand without ROS, and so with no node."; \
		exec .venv/bin/tendon-hand view $(SPEC_FLAG) $${PORT:+--port "$$PORT"}; \
	fi; \
	exec scripts/in-venv view scripts/run $(ARGS) $(if $(SPEC),--ros-args -p spec:="$(SPEC)")

# Move the twin with your own hand, from a webcam.
teleop:
	@scripts/in-venv view,vision,hardware tendon-hand teleop --open $(SPEC_FLAG) $(ARGS)

test:
	@scripts/in-venv $(EXTRAS) pytest --numprocesses 3 --dist worksteal -m "not slow" $(ARGS)

# Also the tests marked `slow`, which CI leaves out.
test-all:
	@scripts/in-venv $(EXTRAS) pytest --numprocesses 3 --dist worksteal $(ARGS)

# The same tests on the oldest release of each dependency that setup.py allows.
test-oldest:
	@scripts/in-venv "" pip install --quiet --disable-pip-version-check uv
	@scripts/in-venv "" uv venv --quiet --clear --seed --python .venv/bin/python .venv/oldest
	@scripts/in-venv "" uv pip install --quiet --python .venv/oldest --resolution lowest-direct --editable ".[ros,$(EXTRAS)]"
	@scripts/in-venv "" .venv/oldest/bin/python -m pytest --numprocesses 3 --dist worksteal $(ARGS)

# LeRobot needs Python 3.12 and PyTorch, so it has an environment of its own. uv fetches that Python if there is none.
LEROBOT = .venv/lerobot
test-lerobot: weights
	@scripts/in-venv "" pip install --quiet --disable-pip-version-check uv
	@[ -x $(LEROBOT)/bin/python ] || .venv/bin/uv venv --quiet --python 3.12 $(LEROBOT)
	@.venv/bin/uv pip install --quiet --python $(LEROBOT)/bin/python --torch-backend cpu \
		--editable ".[hardware,vision,parquet]" --editable lerobot_plugin pytest pytest-timeout hypothesis
	$(LEROBOT)/bin/python -m pytest test/lerobot_plugin $(ARGS)

lint:
	@scripts/in-venv $(EXTRAS),lint sh -c 'ruff check . && ruff format --check . && mypy && lint-imports'

# For the tests of hand tracking: this release of MediaPipe has its maker's weights inside. It is not installed.
weights:
	@scripts/in-venv "" pip download --quiet --disable-pip-version-check --no-deps --dest .venv/weights \
		--python-version 3.11 --platform manylinux_2_28_x86_64 mediapipe==0.10.21

# Install every extra.
setup:
	@scripts/in-venv $(EXTRAS),lint

# The table of speeds in docs/measurements.md.
bench:
	@scripts/in-venv $(EXTRAS) python benchmarks/all.py $(ARGS)

# The pictures in docs/images. It needs Chromium and OpenGL.
figures:
	@scripts/in-venv $(EXTRAS) python scripts/figures.py $(ARGS)

# docs/api.md and the JSON schemas, from the docstrings.
reference:
	@scripts/in-venv $(EXTRAS) python scripts/api_reference.py

# The container.
up:
	HOST_UID=$$(id -u) HOST_GID=$$(id -g) docker compose up --build $(ARGS)
