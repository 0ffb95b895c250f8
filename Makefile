# make         builds .conda/bin/mastic
# make demo    runs the main job on local files
# make test    runs the tests against servers that they start on loopback
# make wheel, conda-package
#              leave a package in build/wheel or build/conda
# make lint    runs the linters; `make format` applies the formatters
# make bench   runs the benchmarks (BENCH_ARGS=--help for choices)
# make spark-answers, spark-fuzz, spark-examples
#              compare with real Spark, as docs/dataframes.md describes (SPARK_ARGS=--help)
# make fuzz    fuzzes each of our parsers under ASan and UBSan (FUZZ_ARGS=--help)
# make asan, ubsan, tsan
#              run the C++ tests under a sanitizer; the first two share a build
# make soak    kills a job at random moments, and checks that every row arrives once

ENV := $(CURDIR)/.conda
BENCH_ENV := $(CURDIR)/.conda-bench
CONDA := $(shell command -v micromamba || command -v mamba || command -v conda)
export PATH := $(CURDIR)/.conda-node/bin:$(ENV)/bin:$(PATH)

# Nothing that we run may reach AWS.
export AWS_EC2_METADATA_DISABLED := true
export AWS_ACCESS_KEY_ID := unused
export AWS_SECRET_ACCESS_KEY := unused
export AWS_ENDPOINT_URL := http://127.0.0.1:0

# Without this, ccache keeps nothing that uses a precompiled header.
export CCACHE_SLOPPINESS := pch_defines,time_macros

# How many files are compiled as one. More are quicker from nothing, and slower after an edit.
BATCH ?= 10

CXX_FILES = $(shell find src tests -name '*.cc' -o -name '*.h')

.PHONY: build demo wheel conda-package test lint format bench spark-answers spark-fuzz spark-examples fuzz asan ubsan tsan soak clean

# $(call install,FILE,PREFIX) adds the packages of an environment file to a prefix.
define install
	@test -n "$(CONDA)" || { echo "Mastic needs micromamba, mamba or conda on the PATH; see https://mamba.readthedocs.io" >&2; exit 1; }
	"$(CONDA)" $$(test -d "$(2)/conda-meta" && echo install || echo create) --yes --prefix "$(2)" \
		--override-channels --channel conda-forge $$(sed -n 's/^  - //p' $(1) | grep -vx -e conda-forge -e nodefaults)
	touch "$@"
endef

# $(call configure,FOLDER,OPTIONS)
define configure
	cmake -S . -B $(1) -G Ninja --log-level=WARNING -Wno-author $(2) \
		-DCMAKE_PREFIX_PATH="$(ENV)" -DCMAKE_INSTALL_PREFIX="$(ENV)" -DPython_EXECUTABLE="$(ENV)/bin/python" \
		-DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_UNITY_BUILD_BATCH_SIZE=$(BATCH)
endef
GCC := -DCMAKE_C_COMPILER="$(ENV)/bin/gcc" -DCMAKE_CXX_COMPILER="$(ENV)/bin/g++"
RELEASE := -DCMAKE_BUILD_TYPE=Release $(GCC)
COMMA := ,

build: build/build.ninja
	cmake --build build --target _native console
	cmake --install build

.conda/.built: environment.yml
	$(call install,$<,$(ENV))

.conda/.tested: environment-test.yml .conda/.built
	$(call install,environment.yml $<,$(ENV))

.conda-bench/.ready: bench/environment.yml
	$(call install,$<,$(BENCH_ENV))

# MySQL's server needs other versions of our libraries.
.conda-mysql/.ready: tests/environment-mysql.yml
	$(call install,$<,$(CURDIR)/.conda-mysql)

.conda-node/.ready: console/environment.yml
	$(call install,$<,$(CURDIR)/.conda-node)

.conda-package/.ready: package/environment.yml
	$(call install,$<,$(CURDIR)/.conda-package)

build/build.ninja: .conda/.built .conda-node/.ready
	$(call configure,build,$(RELEASE) -DMASTIC_TESTS=OFF)

build/.with-tests: .conda/.tested build/build.ninja
	$(call configure,build,$(RELEASE) -DMASTIC_TESTS=ON)
	touch $@

console/node_modules/.package-lock.json: console/package-lock.json build/.with-tests
	cmake --build build --target console_packages
	touch $@

# Chromium: the one on the PATH, or else Debian's, or else Playwright's own.
build/.browser: .conda/.tested
	command -v chromium || { test "$$(id -u)" = 0 && apt-get update -qq && apt-get install -qq chromium; } \
		|| playwright install chromium
	mkdir -p build && touch $@

demo: build
	examples/demo.sh build/demo

wheel: build .conda-package/.ready
	PATH="$(CURDIR)/.conda-package/bin:$$PATH" package/wheel.sh "$(ENV)"

conda-package: .conda-package/.ready
	.conda-package/bin/rattler-build build --recipe package/recipe.yaml --channel conda-forge \
		--output-dir build/conda

test: build/.with-tests build/.browser .conda-mysql/.ready .conda-bench/.ready
	cmake --build build
	cmake --install build
	build/tests/unit_tests --gtest_brief=1
	pytest $(PYTEST_ARGS)
	$(if $(PYTEST_ARGS),,EXAMPLES=3 pytest --engine spark -n 0)

lint: console/node_modules/.package-lock.json
	@clang-format --dry-run --Werror $(CXX_FILES)
	ruff format --check --quiet
	ruff check --quiet
	mypy
	npm --prefix console run --silent lint
	@mkdir -p build/lint && sed -E 's/ -Winvalid-pch -include [^ ]+//' build/compile_commands.json > build/lint/compile_commands.json
	@sed -n '/cmake_pch\|nanobind/d; s/^ *"file": "\(.*\)",*$$/\1/p' build/lint/compile_commands.json | \
		xargs -P "$$(nproc)" -n 1 clang-tidy -p build/lint --quiet --extra-arg="-isystem$(ENV)/include"

format: console/node_modules/.package-lock.json
	@clang-format -i $(CXX_FILES)
	ruff check --quiet --fix-only
	ruff format --quiet
	npm --prefix console run --silent format

bench: build/.browser .conda-bench/.ready build
	"$(BENCH_ENV)/bin/python" -m bench $(BENCH_ARGS)

spark-answers: .conda-bench/.ready
	"$(BENCH_ENV)/bin/python" -m tests.spark.record $(SPARK_ARGS)

spark-fuzz spark-examples: spark-%: .conda/.tested .conda-bench/.ready build
	python -m tests.spark.$* $(SPARK_ARGS)

fuzz: .conda/.tested .conda-node/.ready
	$(call configure,build/fuzz,-DMASTIC_TESTS=ON -DMASTIC_FUZZ=ON -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22)
	cmake --build build/fuzz --target file_fuzzer text_fuzzer
	python -m tests.fuzz $(FUZZ_ARGS)

asan ubsan: SANITIZERS := address,undefined
tsan: SANITIZERS := thread
asan ubsan tsan: SANITIZED = build/$(subst $(COMMA),-,$(SANITIZERS))
asan ubsan tsan: .conda/.tested .conda-node/.ready
	$(call configure,$(SANITIZED),$(GCC) -DMASTIC_TESTS=ON -DMASTIC_SANITIZERS=$(SANITIZERS))
	cmake --build $(SANITIZED) --target unit_tests
	TSAN_OPTIONS=suppressions=tests/unit/tsan.supp $(SANITIZED)/tests/unit_tests --gtest_brief=1

soak: .conda/.tested build
	python -m tests.soak $(SOAK_ARGS)

clean:
	rm -rf build
