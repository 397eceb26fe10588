PYTHON ?= python3
PROFILE ?= quick
BIN := .venv/bin
READY := .venv/.ready

.PHONY: book test test-site test-jax gpu lint notebooks address record
.PHONY: push-paper-site fetch-paper-site bench bench-forest bench-costs lock
.PHONY: chronos record-chronos record-mlforecast

book: $(READY)
	$(BIN)/loadbook build $(CHAPTER) --profile $(PROFILE)

test: $(READY)
	$(BIN)/pytest --numprocesses 2

# Needs a built book, and Chromium or Chrome.
test-site: $(READY)
	$(BIN)/pytest tests/site/test_site.py

# JAX stays out of .venv, where TensorFlow would import it too.
test-jax: $(READY)
	KERAS_BACKEND=jax $(BIN)/uv run --quiet --no-project --python $(BIN)/python --with jax \
		python -m pytest tests/test_cnn.py tests/test_networks.py

gpu: $(READY)
	$(BIN)/uv pip install --quiet --python $(BIN)/python -c requirements.lock -e ".[gpu]"
	$(BIN)/python -c "from loadbook.algorithms.networks import device; \
		raise SystemExit(device() != 'GPU' and 'Keras sees no GPU.' or 0)"
	$(BIN)/pytest tests/test_networks.py

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python .ci/check_pairs.py

# The scripts are the source: write each one's .ipynb again.
notebooks: $(READY)
	$(BIN)/jupytext --update --to ipynb notebooks/*.py
	$(BIN)/nbstripout --keep-id notebooks/*.ipynb

address: $(READY)
	$(BIN)/loadbook address "$(URL)"

push-paper-site:
	.ci/paper-site push

fetch-paper-site:
	.ci/paper-site fetch

record: $(READY)
	$(BIN)/loadbook record $(CHAPTER) $(addprefix --set ,$(SET))

chronos: $(READY)
	$(BIN)/uv pip install --quiet --python $(BIN)/python -c requirements.lock -e ".[chronos]"

bench-costs: chronos
	$(BIN)/python benchmarks/costs.py

# The peers' forecasts for the comparison. Chronos-2 takes about 5 minutes a series.
record-chronos: chronos
	$(BIN)/python benchmarks/record_chronos.py

record-mlforecast: $(READY)
	$(BIN)/uv run --no-project --script benchmarks/tuned_mlforecast.py

bench: $(READY)
	$(BIN)/python benchmarks/algorithms.py
	$(BIN)/python benchmarks/dropout.py
	$(BIN)/python benchmarks/lstm.py
	$(BIN)/python benchmarks/models.py
	$(BIN)/python benchmarks/commands.py
	$(BIN)/uv run --no-project --script benchmarks/peers.py

# The deep-forest package needs Python 3.9, which micromamba gets from conda-forge.
bench-forest: $(READY) .venv/deep-forest/.ready
	$(BIN)/python benchmarks/forest.py .venv/deep-forest/bin/python

.venv/deep-forest/.ready: | $(READY)
	micromamba create --quiet --yes --prefix $(abspath $(@D)) --channel conda-forge python=3.9
	$(BIN)/uv pip install --quiet --python $(@D)/bin/python \
		deep-forest==0.1.7 numpy==1.23.5 scikit-learn==1.1.3 scipy==1.10.1
	touch $@

lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-annotate \
		--custom-compile-command "make lock" pyproject.toml -o requirements.lock

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv==0.14.0

$(READY): requirements.lock pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.lock -e .
	touch $@
