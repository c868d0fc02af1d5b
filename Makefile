# Each target first installs what it needs into .venv. ARGS goes to its command.
.PHONY: run test lint setup bench up

run:
	@scripts/in-venv "" scripts/run $(ARGS)

test:
	@scripts/in-venv test,cad,bags,plot pytest --numprocesses 2 $(ARGS)

lint:
	@scripts/in-venv lint,cad sh -c 'ruff check . && ruff format --check . && mypy && lint-imports'

setup:
	@scripts/in-venv test,cad,bags,plot,lint

bench:
	@scripts/in-venv test python benchmarks/node.py $(ARGS)

up:
	HOST_UID=$$(id -u) HOST_GID=$$(id -g) docker compose up --build $(ARGS)
