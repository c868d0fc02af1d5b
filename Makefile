# Each target first installs what it needs into .venv. ARGS goes to its command.
.PHONY: run test lint setup bench figures up
EXTRAS = test,cad,bags,plot,view,video,learn,sweep

run:
	@scripts/in-venv view scripts/run $(ARGS)

test:
	@scripts/in-venv $(EXTRAS) pytest --numprocesses 3 --dist worksteal $(ARGS)

lint:
	@scripts/in-venv $(EXTRAS),lint sh -c 'ruff check . && ruff format --check . && mypy && lint-imports'

setup:
	@scripts/in-venv $(EXTRAS),lint

bench:
	@scripts/in-venv test python benchmarks/all.py $(ARGS)

figures:
	@scripts/in-venv $(EXTRAS) python scripts/figures.py $(ARGS)

up:
	HOST_UID=$$(id -u) HOST_GID=$$(id -g) docker compose up --build $(ARGS)
